# What the bulk of the benchmark's vault is drawn from. It shares first names, trades and everyday
# words with the core, so that a match on one word is often the wrong note.

en:
  first: [Dana, Tom, Robert, Michael, Kate, Anna, Peter, Sarah, David, Laura, James, Emma, Daniel, Julia, Mark, Nina, Paul, Clara, Simon, Eva, Martin, Lucy, Oliver, Grace, Felix, Helen, Hannah, Stephen, Victor, Rose, Bill, Frank]
  last: [Adler, Brandt, Carver, Dunn, Ellis, Fischer, Grant, Holm, Irving, Jansen, Keller, Lowe, Moreau, Novak, Olsen, Price, Quinn, Richter, Stone, Thiel, Underhill, Vance, Walsh, Young]
  roles: [Warehouse manager, Buyer, Sales lead, Recruiter, Journalist, Consultant, Shift leader, Developer, Designer, Lawyer, Accountant, Investor, Driver, Photographer, Former colleague]
  at: "{role} at {firm}"
  lines: ["Met at the trade fair in {city}.", "Asked for a call about {topic}.", "Sent the slides on {topic}.", "Wants a price by the end of the month.", "Had lunch and talked about {topic}.", "Is moving to {city} next year.", "Recommended a book on {topic}.", "The budget is not approved yet.", "Said the contract needs another week.", "Will come back to us after the summer."]
  topics: [picking, forklifts, cold storage, returns, packaging, stocktaking, barcodes, shift plans, pricing, hiring, customs, pallets, delivery windows, running, sleep, negotiation, writing, coffee, taxes, insurance, kitchen design, parenting, cycling, public speaking]
  ideas: ["Notes on {topic}", "Mistakes in {topic}", "What I learnt about {topic}", "A checklist for {topic}", "Questions about {topic}"]
  thoughts: ["Most trouble with {topic} starts with numbers that nobody checks.", "Ask the people who do the work before changing {topic}.", "A small trial of {topic} tells more than a long report.", "The cost of {topic} is mostly time, and it is never in the budget.", "Write down the plan for {topic} and look at it again in two weeks."]
  entries: ["Call with {person} about {topic}", "Tired today, slept badly", "Sent the invoice to {firm}", "Ran 8 km along the canal", "Need to think more about {topic}", "Lunch with {person}, good talk", "Bought bread, milk and coffee", "{person} says the meeting is moved to next week", "Worked on {project} all morning", "Rain all day, stayed in and read", "what is on my list for today?", "remind me to call {person} tomorrow"]
ru:
  first: [Александр, Дмитрий, Сергей, Андрей, Владимир, Игорь, Павел, Николай, Олег, Роман]
  last: [Иванов, Смирнов, Козлов, Волков, Морозов, Лебедев, Новиков, Фёдоров, Петровский, Белов]
  roles: [Логист, Закупщик, Юрист, Водитель, Программист, Бывший коллега, Директор]
  at: "{role}, {firm}"
  lines: ["Познакомились на выставке в городе {city}.", "Просил прислать отчёт, тема: {topic}.", "Обещал ответить через неделю.", "Счёт оплатил с опозданием.", "Уходит в отпуск в августе.", "Нужен новый договор."]
  topics: [склад, доставка, упаковка, налоги, переговоры, бег, ремонт, школа, таможня, цены]
  ideas: ["Заметки, {topic}", "Ошибки, {topic}", "Вопросы, {topic}"]
  thoughts: ["Тема «{topic}»: сначала посчитать, потом обещать.", "Тема «{topic}» всегда занимает на две недели больше.", "Тема «{topic}»: спросить тех, кто делает работу."]
  entries: ["Звонил {person}, обсуждали: {topic}", "Устал, лёг рано", "Заплатил за интернет 40 евро", "Отправил счёт в {firm}", "Весь день дождь", "Купил хлеб и молоко"]
tr:
  first: [Mehmet, Ayşe, Ahmet, Elif, Mustafa, Zeynep, Emre, Fatma, Burak, Deniz]
  last: [Kaya, Demir, Öztürk, Aydın, Yılmaz, Doğan, Kılıç, Aksoy]
  roles: [Depo müdürü, Satın almacı, Avukat, Şoför, Muhasebeci, Eski iş arkadaşı]
  at: "{role}, {firm}"
  lines: ["{city} fuarında tanıştık.", "Konu {topic}, teklif istedi.", "Haftaya haber verecek.", "Ödemeyi geç yaptı.", "Yeni ofise taşınıyor."]
  topics: [depo, nakliye, gümrük, futbol, yemek, fiyatlar, dil öğrenmek, tatil]
  ideas: ["Notlar, {topic}", "Sorular, {topic}"]
  thoughts: ["Konu {topic} olunca önce kontrol et, sonra söz ver.", "Konu {topic} her zaman iki hafta uzun sürer."]
  entries: ["{person} ile konuştum, konu {topic}", "Bugün çok yoruldum", "Akşam yürüyüşe çıktım", "{firm} için teklif yazdım"]
uz:
  first: [Jamshid, Dilnoza, Aziz, Nodira, Bobur, Malika, Sardor, Shahlo, Rustam, Otabek]
  last: [Usmonov, Saidov, Ergashev, Mirzayev, Xolmatov, Sobirov]
  roles: [Omborchi, Haydovchi, Tadbirkor, Qarindosh, Kursdosh, Hisobchi]
  at: "{role}, {firm}"
  lines: ["{city} shahrida tanishdik.", "{topic} haqida so'radi.", "Kelasi hafta javob beradi.", "Yangi uyga ko'chdi.", "Shartnoma kerak dedi."]
  topics: [ombor, yuk tashish, bojxona, narxlar, oila, bog']
  ideas: ["Qaydlar, {topic}", "Savollar, {topic}"]
  thoughts: ["{topic} masalasida avval hisoblash kerak.", "{topic} har doim ko'proq vaqt oladi."]
  entries: ["{person} bilan gaplashdim, {topic} haqida", "Bugun charchadim", "Bozordan meva oldim"]

firms: [Alder, Borealis, Cobalt, Delta, Ember, Fjord, Granite, Harbour, Iris, Juniper, Kite, Lumen, Maple, Nordic, Orbit, Pioneer, Quartz, Ridge, Summit, Tundra]
trades: [Logistics, Foods, Freight, Retail, Pharma]
cities: [Hamburg, Leipzig, Rotterdam, Riga, Lyon, Basel, Izmir, Vienna]
works: [audit, workshop, layout, training, tender, study]
