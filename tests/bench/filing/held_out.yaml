# Model-labelled. Written before the matching was, and kept out of its tuning: do not study the
# misses of these cases. cases.py explains the fields.

en:
  - {voice: "so shivawn rang and she wants the whole manuscript by the end of May now", needs: [Siobhan Gallagher], adds: {Siobhan Gallagher|Warehouse book: May|-05-}, may_ask: true}
  - {text: "Bob says they can only sign after their board meets on the 20th", needs: [Robert Lindqvist], adds: {Robert Lindqvist|Nordfrost renewal: board}, may_ask: true}
  - {voice: "um the landlady is putting the rent up to 1540 from July", needs: [Elizabeth Crane], adds: {Elizabeth Crane: "1[,. ]?540"}}
  - {text: "ordered the worktop", needs: ["Kitchen renovation#Order the worktop"], ticks: {Kitchen renovation: Order the worktop}}
  - {voice: "Priya got back to me, the audit is approved at sixteen thousand. Oh and we're out of coffee filters, put that on the list", needs: [Meridian Foods audit, Shopping list], adds: {Meridian Foods audit: "16[,. ]?000|sixteen", Shopping list: filters}}
  - {text: "push the bank call to 2pm, same day", needs: ["reminder#Call the bank"], moves: {Call the bank: "{+1} 14:00"}}
  - {text: "where did I have lunch on Monday?", needs: ["{-mon}#Kantstrasse"], answers: Vietnamese|Kantstrasse}
  - {text: "whats the gas meter number", needs: ["Flat wifi and meters#7731902"], answers: "7731902"}
  - {voice: "met a Dana Whitfield at the meetup tonight, she does customs software at a startup in Leipzig, worth keeping in touch", creates: Whitfield, keeps: [Dana Reyes]}
  - {text: "Micheal is raising his day rate to 680", needs: [Michael Osei], adds: {Michael Osei: "680"}}
  - {voice: "ran sixteen k this morning, longest so far, and the knee was totally fine", needs: [Half marathon], adds: {Half marathon: 16|sixteen}}
  - {text: "Tom from upstairs is moving out in June, need to get our key back", needs: [Tom Becker], adds: {Tom Becker: June|-06}, keeps: [Tom Hargreaves]}
  - {text: "Orlov wants the site visit moved to the second week of April", needs: [Дмитрий Орлов], adds: {Дмитрий Орлов|Балтик Транс: April|апрел}, may_ask: true}
  - {voice: "heat map for hall B is done, sent it over", needs: ["Halvard pilot#Draw the heat map"], ticks: {Halvard pilot: Draw the heat map}}
  - {text: "who has my drill?", needs: ["{-37}#big drill"], answers: Tom}
  - {voice: "the physio says no squats for two weeks", needs: [Knee rehab], adds: {Knee rehab|Hannah Weiss: squats}}

ru:
  - {voice: "Саша всё-таки переезжает в Таллин, в сентябре", needs: [Александр Петров], adds: {Александр Петров: сентябр|-09}, may_ask: true}
  - {text: "отправил Соколовой выписку", needs: ["Мария Соколова#выписку за квартал"], ticks: {Мария Соколова: выписку за квартал}}
  - {voice: "электрик сказал что нужен отдельный автомат для духовки, плюс двести евро", needs: [Владимир Гусев], adds: {Владимир Гусев|Kitchen renovation: 200|двести}}
  - {text: "Жукова закончила перевод второй главы", needs: [Natalia Zhukova], adds: {Natalia Zhukova|Warehouse book: глав|chapter}}
  - {text: "напоминание про консульство перенеси на 11 утра того же дня", needs: ["reminder#консульство"], moves: {консульство: "{+2} 11:00"}}
  - {text: "что я делал {-23:d MMMM}?", needs: ["{-23}#Рахманинова"], answers: концерт|Рахманинов}
  - {voice: "Гостиницу в Тбилиси забронировал. И ещё, Лейле можно подарить альбом про Баухаус", needs: ["Поездка в Грузию#Забронировать гостиницу", Leila Karimova], ticks: {Поездка в Грузию: Забронировать гостиницу}, adds: {Leila Karimova|Список подарков: Баухаус|Bauhaus}}
  - {text: "познакомился с Дмитрием Лавровым, он возит мебель из Польши", creates: Лавров, keeps: [Дмитрий Орлов]}
  - {voice: "добавь в покупки гречку и сметану", needs: [Shopping list], adds: {Shopping list: греч|buckwheat}}
  - {text: "Нордфрост согласен на 68 тысяч за два года", needs: [Nordfrost renewal], adds: {Nordfrost renewal: "68"}}

tr:
  - {voice: "Mehmet Bey'le konuştum, teklifi 25 bine indirirsek imzalayacaklar", needs: [Mehmet Yıldız], adds: {Mehmet Yıldız|Anadolu Lojistik: "25"}}
  - {text: "gokhanin firini subatta ikinci subeyi aciyormus", needs: [Gökhan Çelik], adds: {Gökhan Çelik: "[şs]ube"}}
  - {voice: "marangoz dolapları iki hafta geç teslim edecekmiş", needs: [İbrahim Koç], adds: {İbrahim Koç|Kitchen renovation: iki hafta|two weeks|2 hafta|2 weeks}}
  - {text: "sınav ücretini yatırdım", needs: ["Türkçe sınavı#Sınav ücretini"], ticks: {Türkçe sınavı: Sınav ücretini}}
  - {text: "maç iptal oldu, hatırlatmayı sil", needs: ["reminder#Halı saha"], removes: Halı saha}
  - {text: "çarşamba günü ne yapmıştım?", needs: ["{-wed}#Berberde"], answers: "[Bb]erber|saç"}
  - {voice: "bugün Ayşe Korkmaz diye bir mimarla tanıştım, Bodrum'da ofisi var", creates: Korkmaz, keeps: [Ayşe Demirtaş]}
  - {text: "gezilecek yerlere Ayvalık'ı da ekle", needs: [Gezilecek yerler], adds: {Gezilecek yerler: Ayvalık}}

uz:
  - {voice: "Dilnozaning yangi ishi birinchi martdan boshlanar ekan", needs: [Dilnoza Karimova], adds: {Dilnoza Karimova: mart|-03-01}}
  - {text: "Шуҳрат ака шартномани келаси ойда имзолайди", needs: ["Shuhrat Yo'ldoshev"], adds: {"Shuhrat Yo'ldoshev|Samarqand Agro": imzola|имзола}}
  - {text: "shiferni buyurtma qildim", needs: ["Hovli ta'miri#shifer buyurtma"], ticks: {"Hovli ta'miri": shifer buyurtma}}
  - {voice: "onamning bosimi yana ko'tarilibdi, doktor yangi dori yozib beribdi", needs: [Gulnora Karimova], adds: {Gulnora Karimova: dori}}
  - {text: "chipta haqidagi eslatmani o'chir, olib bo'ldim", needs: ["reminder#Aviachipta"], removes: Aviachipta}
  - {text: "Hurshidning mehmonxonasi qayerda edi?", needs: ["Xurshid Aliyev#Labi Hovuz"], answers: Labi Hovuz|Buxoro}
  - {voice: "Jamshid Tursunov degan dasturchi bilan tanishdim, Myunxenda ishlaydi", creates: Tursunov, keeps: [Jamshid Rahimov]}
  - {text: "juma kuni kim bilan choy ichgandim?", needs: ["{-fri}#Rustam aka"], answers: Rustam}
