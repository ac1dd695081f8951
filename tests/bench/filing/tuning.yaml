# Model-labelled. The matching was tuned on these. cases.py explains the fields.

en:
  - {voice: "the plumber can't come until the 14th because a part is missing", needs: [Marek Wozniak], adds: {Marek Wozniak|Kitchen renovation: "14"}}
  - {text: "Kate says the home office is deductible after all", needs: [Katherine Voss], adds: {Katherine Voss|Tax return: deductible}, may_ask: true}
  - {voice: "wakeen sent the new logo drafts and I like the green one", needs: [Joaquin Ferrer], adds: {Joaquin Ferrer|Website relaunch: green}, may_ask: true}
  - {voice: "Donna wants the weekly numbers on Fridays from now on", needs: [Dana Reyes], adds: {Dana Reyes|Halvard pilot: Friday}, may_ask: true}
  - {text: "sent Dana the pricing", needs: ["Dana Reyes#revised pricing"], ticks: {Dana Reyes: revised pricing}}
  - {voice: "Okay so a couple of things. Xavier confirmed I'm on at nine thirty on day two. Also somebody recommended a book called Ninety Percent of Everything, I want to read that", needs: [Lyon keynote, Books to read], adds: {Lyon keynote|Xavier Dubois: "9[:.]30|nine thirty", Books to read: Ninety Percent}}
  - {text: "dentist moved me to 4:30, same day", needs: ["reminder#Dentist"], moves: {Dentist: "{+3} 16:30"}}
  - {text: "what did I buy on Saturday", needs: ["{-sat}#brass lamp"], answers: lamp}
  - {text: "what was that idea I had on {-19:MMMM d}?", needs: ["{-19}#step counters"], answers: step counter}
  - {voice: "new contact Robert Mbeki, runs a pallet pool in Rotterdam, met him on the train", creates: Mbeki, keeps: [Robert Lindqvist]}
  - {text: "Kestral finally named a budget, 40k", needs: [Kestrel Pharma], adds: {Kestrel Pharma: "40"}}
  - {text: "need eggs and bin bags", needs: [Shopping list], adds: {Shopping list: "[Ee]ggs"}}
  - {voice: "Jeff looked at the NDA and says clause seven has to go", needs: [Geoffrey Tran], adds: {Geoffrey Tran: clause}, may_ask: true}
  - {text: "when is the car's inspection due?", needs: ["Skoda Octavia#October"], answers: October}
  - {voice: "my son needs size 34 shoes now", needs: [Amir Karimov], adds: {Amir Karimov: "34"}}
  - {text: "remind me tomorrow at 8 to defrost the lamb", reminds: "{+1} 08:00"}

ru:
  - {voice: "Женя с марта берёт тридцать пять евро за занятие", needs: [Евгения Ким], adds: {Евгения Ким: 35|тридцать пять}, may_ask: true}
  - {text: "счёт на аванс Балтику выставил", needs: ["Балтик Транс#счёт на аванс"], ticks: {Балтик Транс: счёт на аванс}}
  - {voice: "Юра Шевченко уходит в отпуск на три недели, выгрузок не будет", needs: [Yuri Shevchenko], adds: {Yuri Shevchenko|Halvard pilot: отпуск|leave|holiday|vacation}}
  - {text: "Диме Орлову нужен отчёт на латышском", needs: [Дмитрий Орлов], adds: {Дмитрий Орлов|Балтик Транс: латышск}}
  - {text: "страховку уже оплатил, убери напоминание", needs: ["reminder#страховку"], removes: страховку}
  - {text: "сколько я заплатил во вторник?", needs: ["{-tue}#24 евро"], answers: "24"}
  - {voice: "Четвёртый урок записал. Кстати сантехник просит аванс пятьсот евро", needs: ["Курс по логистике#четвёртый урок", Marek Wozniak], ticks: {Курс по логистике: четвёртый урок}, adds: {Marek Wozniak|Kitchen renovation: 500|пятьсот}}
  - {text: "новая соседка Мария Бергман, врач, квартира 12", creates: Бергман, keeps: [Мария Соколова]}
  - {text: "сколько уксуса класть в борщ", needs: ["Рецепт борща#одна ложка"], answers: ложк}
  - {voice: "Хавьер... то есть Ксавье просит слайды за неделю до доклада", needs: [Xavier Dubois], adds: {Xavier Dubois|Lyon keynote: слайд|slides}, may_ask: true}

tr:
  - {voice: "Ayşe Hanım'dan haber geldi, denize yakın bir ev 165 bine satılıkmış", needs: [Ayşe Demirtaş], adds: {Ayşe Demirtaş|Urla yazlığı: "165"}}
  - {text: "ozgeyle dersler artik sali aksami", needs: [Özge Şahin], adds: {Özge Şahin: "[Ss]al[ıi]"}}
  - {text: "tapuyu kontrol ettim, temiz", needs: ["Urla yazlığı#Tapu kaydını"], ticks: {Urla yazlığı: Tapu kaydını}}
  - {text: "kira hatırlatmasını aynı gün akşam 7'ye al", needs: ["reminder#Kirayı"], moves: {Kirayı: "{+7} 19:00"}}
  - {text: "pasaport fotoğrafını nerede çektirmiştim?", needs: ["{-52}#Hermannplatz"], answers: Hermannplatz}
  - {voice: "Anadolu'nun teklifini çevirdim. Bir de Leyla'nın doğum günü için seramik vazo bakalım", needs: ["Anadolu Lojistik#Teklifi Türkçeye", Leila Karimova], ticks: {Anadolu Lojistik: Teklifi Türkçeye}}
  - {text: "Mehmet Arslan, yeni berberim, Sonnenallee'de, pazartesi kapalı", creates: Arslan, keeps: [Mehmet Yıldız]}
  - {voice: "İbo usta kulpları pirinç yapalım diyor", needs: [İbrahim Koç], adds: {İbrahim Koç|Kitchen renovation: pirinç|brass}, may_ask: true}

uz:
  - {voice: "Jamshidga besh million avans berdim", needs: [Jamshid Rahimov], adds: {"Jamshid Rahimov|Hovli ta'miri": 5|besh}}
  - {text: "Отабек ҳужжатлар тайёр деди, нотариусга бориш керак", needs: [Otabek Qodirov], adds: {Otabek Qodirov: notarius|нотариус}}
  - {text: "toyxonani band qildim", needs: ["Onamning yubileyi#To'yxonani"], ticks: {Onamning yubileyi: "To'yxonani"}}
  - {voice: "singlim yozda Berlinga kelmoqchi", needs: [Dilnoza Karimova], adds: {Dilnoza Karimova: Berlin}}
  - {text: "dori eslatmasini o'sha kuni soat 15 ga ko'chir", needs: ["reminder#dori yuborish"], moves: {dori yuborish: "{+4} 15:00"}}
  - {text: "Toshkentdan mayiz ham olib kelish kerak", needs: [Toshkentdan olib kelish], adds: {Toshkentdan olib kelish: "[Mm]ayiz"}}
  - {text: "o'tgan kuni kechqurun nima pishirgandim?", needs: ["{-2}#palov"], answers: "[Pp]alov|osh"}
  - {voice: "Dilshod Nazarov bilan tanishdim, Frankfurtda yuk tashish firmasi bor", creates: Nazarov, keeps: [Dilnoza Karimova]}
