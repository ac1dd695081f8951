# The written core of the benchmark's vault. Everybody in it is made up, and a model wrote it.
# The owner is a consultant in Berlin with family in Tashkent, who keeps notes in four languages.
#
# A card is [description, days since it was last changed, body], and then any other properties.
# {-3} is three days ago, {+3} is in three days, {-tue} is the last Tuesday and {+fri} the next Friday.

contact:
  Dana Reyes: ["Runs operations at Halvard Logistics; our sponsor for the pilot", 2, "Sponsor of the [[Halvard pilot]]. Prefers calls before ten.\n\n## Tasks\n- [ ] Send Dana the revised pricing 📅 {+2}\n\n## Log\n- [[{-30}]] Agreed to sponsor the pilot.\n- [[{-2}]] Wants weekly numbers on Mondays."]
  Siobhan Gallagher: ["Editor at Lantern Press, who edits my book", 9, "Edits the [[Warehouse book]]. Based in Cork.\n\n## Log\n- [[{-9}]] Liked chapter three."]
  Katherine Voss: ["My tax adviser", 20, "Office in Charlottenburg. 140 EUR an hour. See [[Tax return]].\n\n## Log\n- [[{-20}]] Asked for the travel receipts."]
  Robert Lindqvist: ["Finance director at Nordfrost", 6, "Signs for the [[Nordfrost renewal]]. Sails in summer.\n\n## Log\n- [[{-6}]] Wants a two-year price."]
  Michael Osei: ["Freelance backend developer who works with me", 3, "Day rate 620 EUR. Works on the [[Route planner]].\n\n## Log\n- [[{-3}]] Finished the import."]
  Elizabeth Crane: ["Our landlady", 45, "Owns the flat in Weserstrasse. Rent is 1,480 EUR, due on the third."]
  Joaquin Ferrer: ["Designer; does my slides and the site", 14, "Lives in Valencia. Works on the [[Website relaunch]]."]
  Niamh Doyle: ["Friend from the running club", 25, "Trains with me for the [[Half marathon]]. Vegetarian."]
  Marek Wozniak: ["Plumber; doing the pipes in the kitchen", 5, "Phone 0170 555 0142. Cash or transfer. Works on the [[Kitchen renovation]].\n\n## Log\n- [[{-5}]] Quoted 1,900 EUR for moving the sink."]
  Ingrid Sauer: ["Our dentist", 70, "Practice on Karl-Marx-Strasse. Closed on Wednesdays."]
  Priya Raman: ["Head of purchasing at Meridian Foods", 11, "Decides on the [[Meridian Foods audit]].\n\n## Log\n- [[{-11}]] Asked for two references."]
  Tom Becker: ["Neighbour on the third floor; has our spare key", 60, "Waters the plants when we are away."]
  Tom Hargreaves: ["Investor at Birch Capital", 35, "Interested in the [[Route planner]]. Tickets from 200k."]
  Geoffrey Tran: ["Lawyer for contracts", 80, "Checked the framework agreement. Slow on email, quick on the phone."]
  Leila Karimova: ["My wife", 1, "Architect. Allergic to walnuts. Likes ceramics and Agnès Varda.\n\n## Gift ideas\n- A pottery course", {birthday: 1987-06-21}]
  Amir Karimov: ["Our son, in the second year of school", 4, "Swims on Thursdays. Shoe size 33. His teacher is [[Sabine Kraft]].", {birthday: 2019-09-02}]
  Sabine Kraft: ["Amir's class teacher", 28, "Office hour on Tuesdays at two."]
  Jurgen Pfeiffer: ["Car mechanic in Tempelhof", 120, "Looks after the [[Skoda Octavia]]."]
  Xavier Dubois: ["Organises the LogiTech Summit in Lyon", 18, "Invited me to give the [[Lyon keynote]]."]
  Stephen Achterberg: ["Former boss and mentor", 150, "Retired to Zeeland. We have lunch twice a year."]
  Hannah Weiss: ["Physiotherapist for my knee", 16, "See [[Knee rehab]]. Six sessions prescribed."]
  Александр Петров: ["Друг со студенческих лет, живёт в Риге", 12, "Работает в порту. Две дочери.\n\n## Log\n- [[{-12}]] Думает о переезде в Таллин."]
  Мария Соколова: ["Бухгалтер, ведёт мои счета", 7, "Присылает отчёт пятого числа.\n\n## Tasks\n- [ ] Отправить Марии выписку за квартал 📅 {+3}"]
  Дмитрий Орлов: ["Директор склада в «Балтик Транс»", 8, "Главный по сделке [[Балтик Транс]]."]
  Евгения Ким: ["Репетитор Амира по русскому языку", 10, "Занятия по субботам, 30 евро в час."]
  Владимир Гусев: ["Электрик, делает проводку на кухне", 13, "Телефон 0176 555 0199. См. [[Kitchen renovation]]."]
  Natalia Zhukova: ["Translator of my book into Russian", 22, "Charges 18 EUR a page. See [[Warehouse book]]."]
  Yuri Shevchenko: ["Data analyst at Halvard Logistics", 15, "Sends the exports for the [[Halvard pilot]]."]
  Mehmet Yıldız: ["Anadolu Lojistik'te genel müdür", 4, "[[Anadolu Lojistik]] teklifine o karar veriyor. Galatasaraylı."]
  Ayşe Demirtaş: ["İzmir'deki emlakçımız", 19, "[[Urla yazlığı]] için ev gösteriyor. Komisyonu yüzde iki."]
  Gökhan Çelik: ["Halı saha takımından arkadaş", 26, "Kaleci. Kreuzberg'de fırını var."]
  Özge Şahin: ["Türkçe öğretmenim", 6, "Dersler pazartesi akşamları. Saati 25 euro."]
  İbrahim Koç: ["Marangoz, mutfak dolaplarını yapıyor", 9, "Atölyesi Wedding'de. Bkz. [[Kitchen renovation]]."]
  Dilnoza Karimova: ["Singlim, Toshkentda yashaydi", 3, "Shifokor. Ikki farzandi bor.\n\n## Log\n- [[{-3}]] Yangi ishga o'tmoqchi."]
  Shuhrat Yo'ldoshev: ["Samarqand Agro direktori", 7, "[[Samarqand Agro]] shartnomasini u imzolaydi."]
  Gulnora Karimova: ["Onam", 5, "Qon bosimi baland. Har yakshanba qo'ng'iroq qilaman."]
  Jamshid Rahimov: ["Toshkentdagi usta, hovlini ta'mirlayapti", 8, "[[Hovli ta'miri]] bilan shug'ullanadi. Kunlik haqi 400 ming so'm."]
  Xurshid Aliyev: ["Sinfdoshim, Buxoroda mehmonxonasi bor", 90, "Mehmonxona Labi Hovuz yonida."]
  Otabek Qodirov: ["Toshkentdagi advokat", 40, "Meros hujjatlarini tayyorlayapti."]

project:
  Kitchen renovation: ["New kitchen in the flat, to be done by Easter", 2, "Budget 14,000 EUR. Pipes: [[Marek Wozniak]]. Wiring: [[Владимир Гусев]]. Cabinets: [[İbrahim Koç]].\n\n## Tasks\n- [ ] Order the worktop 📅 {+4}\n- [ ] Choose the tiles for the splashback\n- [x] Empty the old cupboards\n\n## Log\n- [[{-21}]] Chose oak fronts.\n- [[{-5}]] The sink moves under the window."]
  Halvard pilot: ["Twelve-week trial of slotting advice in Halvard's Hamburg warehouse", 2, "Sponsor: [[Dana Reyes]]. Data: [[Yuri Shevchenko]].\n\n## Goal\nCut the walking distance of pickers by 15%. The baseline is 11.2 km a shift, measured over four weeks in the autumn with step counters that the works council agreed to.\n\n## Scope\nHalls A and B only. Cold storage is left out, since its racks are being replaced. We advise on slotting, and Halvard's own people move the stock on Sundays. No change is made to their warehouse system, and we get read access to a nightly export.\n\n## Risks\n- The works council may object to tracking single pickers, so all figures are by shift.\n- The spring peak starts in week nine, and will blur the comparison.\n- The export lacks the sizes of cartons for about a fifth of all articles.\n- Two shift leaders are leaving, and their successors have not been named.\n\n## Decisions\n- Fast movers go to the golden zone between hip and shoulder.\n- We report medians, since a few shifts with stocktaking spoil the means.\n- The fee is fixed, with a bonus if the saving is over a fifth.\n\n## Tasks\n- [ ] Draw the heat map of hall B 📅 {+1}\n- [ ] Book the midterm workshop\n- [x] Sign the data agreement\n\n## Log\n- [[{-40}]] Kick-off in Hamburg, with both shift leaders and the works council.\n- [[{-33}]] The first export came, with 48,000 order lines and many gaps.\n- [[{-26}]] Moved the top 200 articles in hall A.\n- [[{-19}]] Walking fell by 6% in hall A. Pickers complain of crowding in aisle 4.\n- [[{-12}]] Spread the fast movers over three aisles.\n- [[{-2}]] Hall A is at 9% less walking."]
  Warehouse book: ["My book on small warehouses, for Lantern Press", 9, "Editor: [[Siobhan Gallagher]]. Ten chapters, of which four are drafted.\n\n## Tasks\n- [ ] Draft chapter five 📅 {+12}\n- [ ] Ask for permission to use the forklift photo"]
  Route planner: ["Our own software for planning delivery rounds", 3, "Built with [[Michael Osei]].\n\n## Tasks\n- [ ] Fix the time windows bug\n- [ ] Write the onboarding email"]
  Website relaunch: ["New site for the consultancy", 14, "Design by [[Joaquin Ferrer]].\n\n## Tasks\n- [ ] Write three case studies\n- [ ] Renew the domain 📅 {+9}"]
  Half marathon: ["Training for the Berlin half in April", 4, "Goal: under 1:50. Longest run so far: 14 km."]
  Tax return: ["Last year's income tax", 20, "With [[Katherine Voss]].\n\n## Tasks\n- [ ] Scan the travel receipts\n- [ ] Find the donation certificate"]
  Lyon keynote: ["Talk at the LogiTech Summit", 18, "Forty minutes. Contact: [[Xavier Dubois]].\n\n## Tasks\n- [ ] Send the abstract and a photo 📅 {+6}"]
  Knee rehab: ["Getting my left knee right again", 16, "Exercises from [[Hannah Weiss]]: wall sits and step-downs, daily."]
  Citizenship application: ["Applying for a German passport", 55, "File number EB-20417.\n\n## Tasks\n- [ ] Get the birth certificate translated\n- [x] Pass the language test"]
  Balcony garden: ["Tomatoes and herbs on the balcony", 170, "Six pots. The basil died twice.", {status: paused}]
  Курс по логистике: ["Онлайн-курс для начинающих кладовщиков", 6, "Восемь уроков, записано три.\n\n## Tasks\n- [ ] Записать четвёртый урок\n- [ ] Купить петличный микрофон"]
  Поездка в Грузию: ["Отпуск с семьёй в мае", 17, "Тбилиси и Кахетия, десять дней.\n\n## Tasks\n- [ ] Забронировать гостиницу в Тбилиси\n- [ ] Продлить загранпаспорт Амира"]
  Urla yazlığı: ["Urla'da küçük bir yazlık almak", 19, "Bütçe 180 bin euro. Emlakçı: [[Ayşe Demirtaş]].\n\n## Tasks\n- [ ] Tapu kaydını kontrol et\n- [ ] Bankadan kredi teklifi al"]
  Türkçe sınavı: ["Haziranda B2 sınavına hazırlık", 6, "Öğretmen: [[Özge Şahin]].\n\n## Tasks\n- [ ] Sınav ücretini yatır"]
  Hovli ta'miri: ["Toshkentdagi ota hovlini ta'mirlash", 8, "Usta: [[Jamshid Rahimov]]. Byudjet 90 million so'm.\n\n## Tasks\n- [ ] Tom uchun shifer buyurtma qilish\n- [ ] Darvozani bo'yatish"]
  Onamning yubileyi: ["Onamning 70 yoshiga to'y, avgustda", 11, "Taxminan 120 mehmon.\n\n## Tasks\n- [ ] To'yxonani band qilish\n- [ ] Taklifnomalarni chop etish"]

crm:
  Nordfrost renewal: ["Yearly retainer with the cold-store firm Nordfrost", 6, "Contact: [[Robert Lindqvist]].\n\n## Tasks\n- [ ] Work out a two-year price", {amount: 36000, currency: EUR}]
  Meridian Foods audit: ["Audit of two depots for Meridian Foods", 11, "Contact: [[Priya Raman]].\n\n## Tasks\n- [ ] Send two references", {status: prospect, amount: 18000, currency: EUR}]
  Kestrel Pharma: ["Lead: layout of a new dispatch hall in Basel", 24, "Came through the summit. No budget named yet.", {status: prospect}]
  Brauhaus Oberle: ["Brewery; we redid their keg store", 200, "Paid in full.", {status: won, amount: 9500, currency: EUR}]
  Балтик Транс: ["Сделка: аудит склада в Риге", 8, "Контакт: [[Дмитрий Орлов]].\n\n## Tasks\n- [ ] Выставить счёт на аванс", {amount: 22000, currency: EUR}]
  Anadolu Lojistik: ["Gebze deposu için danışmanlık teklifi", 4, "Muhatap: [[Mehmet Yıldız]].\n\n## Tasks\n- [ ] Teklifi Türkçeye çevir", {status: prospect, amount: 27000, currency: EUR}]
  Samarqand Agro: ["Meva ombori loyihasi bo'yicha shartnoma", 7, "Aloqa: [[Shuhrat Yo'ldoshev]].\n\n## Tasks\n- [ ] Sovutkich hisob-kitobini yuborish", {status: prospect, amount: 15000, currency: USD}]

note:
  Shopping list: ["What to buy on the next trip to the shops", 1, "- [ ] Oat milk\n- [ ] Dishwasher tablets\n- [ ] Lemons\n- [x] Rice", {tags: [list]}]
  Books to read: ["Books that people recommended", 15, "- [ ] The Box, by Marc Levinson\n- [ ] Piranesi\n- [x] The Goal", {tags: [list]}]
  Films to watch: ["Films for a free evening", 33, "- [ ] Perfect Days\n- [ ] Cléo from 5 to 7\n- [ ] Stalker", {tags: [list]}]
  Packing list: ["What I take on a work trip", 75, "- Laser measure\n- Safety shoes\n- Adapter", {tags: [list]}]
  Список подарков: ["Что кому подарить", 21, "- Маме: тёплый платок\n- Амиру: конструктор", {tags: [list]}]
  Gezilecek yerler: ["Türkiye'de görmek istediğim yerler", 48, "- Mardin\n- Kaş\n- Safranbolu", {tags: [list]}]
  Toshkentdan olib kelish: ["Toshkentdan olib kelinadigan narsalar ro'yxati", 27, "- [ ] Zira\n- [ ] Quritilgan o'rik\n- [ ] Choynak", {tags: [list]}]
  Skoda Octavia: ["Our car", 120, "Plate B-TK 4471. Inspection due in October. Winter tyres are stored with [[Jurgen Pfeiffer]]."]
  Flat wifi and meters: ["Codes and meter numbers of the flat", 210, "The router is behind the shoe rack. Gas meter 7731902. Electricity meter 1ESY-116."]
  Pricing principles: ["How I set my fees", 95, "Never quote a day rate first. Offer three options. No discount without less scope."]
  Plov recipe: ["Father's plov, for eight", 300, "One kilo each of rice, lamb and yellow carrots. Two heads of garlic. Cumin last."]
  Health insurance: ["Our policy with Nordstern Kranken", 140, "Policy 55-90817. The excess is 600 EUR a year."]
  Рецепт борща: ["Борщ, как у тёщи", 260, "Свёклу запечь заранее. Уксуса одна ложка."]

days:
  "-1": ["Long call with the bank about the overdraft, they want last year's accounts", "Вечером играли с Амиром в шахматы, он впервые выиграл"]
  "-2": ["Train to Hamburg was ninety minutes late", "Kechqurun palov damladim, qo'shnilar ham keldi"]
  "-mon": ["Lunch at the Vietnamese place on Kantstrasse, the pho was very good"]
  "-tue": ["Забрал костюм из химчистки, заплатил 24 евро"]
  "-wed": ["Berberde saçımı kestirdim, 18 euro tuttu"]
  "-thu": ["Amir swam fifty metres without stopping"]
  "-fri": ["Juma namozidan keyin Rustam aka bilan choy ichdik"]
  "-sat": ["Flea market at Mauerpark, bought a brass lamp for 35"]
  "-sun": ["Гуляли в Груневальде, видели лису"]
  "-19": ["Idea on the tram: rent out the step counters to other consultants"]
  "-23": ["Были на концерте Рахманинова в филармонии"]
  "-37": ["Lent Tom the big drill and the ladder"]
  "-44": ["Parked at the airport in P3, row 14, and the ticket machine ate my card"]
  "-52": ["Pasaport fotoğrafı çektirdim, Hermannplatz'daki stüdyo çok hızlı"]

weekly: ["Renew the library cards", "Return the parcel to the post office", "Заменить лампочку в коридоре"]

reminders:
  Dentist check-up: "{+3} 15:00"
  Call the bank about the overdraft: "{+1} 10:00"
  Pick up the dry cleaning: "{+2} 18:00"
  Cancel the newspaper trial: "{+10} 09:00"
  Take the bins out: "{+4} 20:00"
  Pay the swimming club: "{+6} 09:00"
  Позвонить в консульство: "{+2} 09:30"
  Оплатить страховку машины: "{+8} 12:00"
  Полить цветы у соседей: "{+5} 19:00"
  Kirayı öde: "{+7} 09:00"
  Halı saha maçı: "{+5} 21:00"
  Onamga dori yuborish: "{+4} 11:00"
  Aviachipta sotib olish: "{+9} 20:00"
  Back up the laptop: "{+12} 17:00"
  Send the quarterly VAT return: "{+14} 09:00"
