# More words for the things and rooms of objects.yaml and rooms.yaml, and more things and rooms. The new ones are
# understood in instructions and labels, but are no classes of the image encoder. Besides the keys of objects.yaml:
#   like: labels under which a map may well list it; they answer to its name
#   akin: what it is sometimes confused with; that answers only if the rest of the description bears it out
# A thing with an entry of its own is never taken for its last word: a "flower bed" is no bed.

objects:
  # Parts of a building
  door: {aka: [entryway door, wooden door, room door], or: [side door]}
  front door: {aka: [entrance door, entry door, main door, street door, outside door, house door, exit door, exit, way out], is: [door], like: [door], in: {entrance: 2, hallway: 2, lobby: 2}}
  fire exit: {aka: [emergency exit, fire door, fire escape], is: [door], akin: [exit sign]}
  sliding door: {aka: [balcony door, french door, terrace door], like: [door]}
  revolving door: {is: [door]}
  cat flap: {aka: [dog door, pet door, cat door]}
  window: {aka: [windowpane, bay window, casement, window ledge]}
  skylight: {aka: [roof window], is: [window]}
  stairs: {aka: [flight of stairs, stairwell steps, stair case]}
  ramp: {aka: [wheelchair ramp]}
  elevator: {aka: [elevator door, lift door]}
  pillar: {aka: [support column, support post]}
  railing: {aka: [guardrail, bannister, grab bar, grab rail]}
  fireplace: {aka: [fireside, chimney, mantle], or: [wood stove, wood burner, log burner]}
  radiator: {aka: [heating], like: [heater]}
  heater: {aka: [fan heater, electric heater, convector]}
  air conditioner: {aka: [air con, air conditioning unit, hvac, heat pump]}
  water heater: {aka: [hot water tank, geyser], or: [furnace]}
  fuse box: {aka: [circuit breaker, breaker panel, fuse board, distribution board, consumer unit]}
  power outlet: {aka: [plug socket, electrical outlet, wall outlet, power point, plug, receptacle]}
  light switch: {aka: [dimmer, wall switch]}
  security camera: {aka: [cctv camera]}
  card reader: {aka: [badge reader, keycard reader, badge scanner]}
  keypad: {aka: [alarm panel, control panel]}
  sprinkler: {}
  fire hose: {aka: [hose reel]}
  fire blanket: {}
  fire hydrant: {aka: [hydrant]}
  room divider: {aka: [privacy screen]}
  phone booth: {aka: [call booth, phone box, telephone booth]}
  swimming pool: {aka: [pool]}
  hot tub: {aka: [whirlpool, spa bath]}
  sauna: {}
  fountain: {aka: [water feature]}
  fire pit: {}
  flower bed: {aka: [raised bed]}
  stage: {aka: [dais]}

  # Seats, tables and beds
  chair: {aka: [side chair], akin: [stool]}
  dining chair: {aka: [dinner chair, dining room chair], is: [chair], like: [chair], in: {dining room: 2, kitchen: 2}}
  armchair: {aka: [comfy chair, accent chair, club chair, wing chair, wingback, wingback chair, reading chair, sofa chair, single sofa, reclining chair, tub chair, lazy boy], akin: [chair, sofa]}
  office chair: {aka: [task chair, rolling chair, wheeled chair, work chair, spinny chair, ergonomic chair, gaming chair], like: [chair]}
  folding chair: {aka: [camping chair], is: [chair]}
  massage chair: {is: [chair]}
  barber chair: {aka: [salon chair], is: [chair]}
  hanging chair: {aka: [egg chair, swing chair], is: [chair]}
  rocking chair: {aka: [rocker]}
  car seat: {aka: [booster seat, child seat]}
  stool: {aka: [bar chair, counter stool, high stool, tabouret]}
  step stool: {aka: [kick stool], like: [stool]}
  piano bench: {aka: [piano stool], is: [bench]}
  bench: {aka: [banquette, settle], or: [window seat, park bench]}
  sofa: {aka: [chesterfield, davenport, sofa bed, sleeper sofa, sectional sofa, corner sofa, lounge suite, daybed, chaise, chaise lounge, two seater, three seater, multi person sofa]}
  ottoman: {aka: [hassock], akin: [stool]}
  table: {like: [desk]}
  dining table: {aka: [dining room table, breakfast table, supper table, eating table, lunch table], like: [table]}
  coffee table: {aka: [cocktail table, couch table, center table, centre table, lounge table], like: [table], akin: [side table]}
  side table: {aka: [accent table, occasional table, lamp table, sofa table, console], like: [table], akin: [nightstand]}
  conference table: {aka: [boardroom table], like: [table]}
  desk: {aka: [writing table, bureau desk, computer table, office table, standing desk, secretary desk], like: [table]}
  reception desk: {aka: [reception counter, service desk, check in desk, welcome desk, info desk, concierge desk], like: [desk]}
  nurse station: {aka: [nursing station, nurse desk], is: [desk]}
  nightstand: {aka: [bed table, bedside stand, bedside drawer, bedside locker, bedside cupboard, bedside unit, bedside], akin: [side table, cabinet, drawer]}
  dressing table: {aka: [makeup desk, vanity desk], akin: [dresser, bathroom vanity]}
  workbench: {aka: [tool bench, assembly table], like: [table, bench]}
  picnic table: {is: [table]}
  drafting table: {aka: [drawing table, drawing board], is: [table]}
  poker table: {aka: [card table]}
  air hockey table: {}
  massage table: {aka: [massage bed]}
  tanning bed: {aka: [sunbed]}
  bed: {aka: [twin bed, queen bed, king bed, bed frame, bedstead, four poster], or: [headboard]}
  air mattress: {aka: [air bed]}
  water bed: {is: [bed]}
  sleeping bag: {}
  mattress: {like: [bed]}

  # Storage
  cabinet: {aka: [storage cabinet, storage cupboard, storage unit, unit], akin: [shelf, dresser]}
  kitchen cabinet: {aka: [base cabinet, base unit, floor cabinet], like: [cabinet], akin: [drawer]}
  wall cabinet: {aka: [wall cupboard, hanging cabinet, overhead cabinet, overhead cupboard], is: [cabinet], like: [cabinet]}
  filing cabinet: {aka: [file drawer, filing drawer, filing cupboard, file cupboard]}
  display cabinet: {aka: [curio cabinet, trophy case, trophy cabinet], or: [hutch]}
  drinks cabinet: {aka: [liquor cabinet, wine cabinet, bar cabinet, cocktail cabinet], is: [cabinet]}
  bathroom vanity: {aka: [vanity unit, basin cabinet, sink cabinet], like: [sink]}
  medicine cabinet: {aka: [mirror cabinet]}
  sideboard: {aka: [buffet table, side cabinet], akin: [dresser]}
  tv stand: {aka: [media unit, media cabinet, media stand, media center, television stand, television cabinet, television unit, tv bench, tv console, tv shelf, entertainment unit, entertainment centre, telly stand]}
  wardrobe: {aka: [clothes cupboard, clothes cabinet, clothes closet, almirah], akin: [cabinet]}
  dresser: {aka: [tallboy, drawer chest, set of drawers, chiffonier], akin: [sideboard, wardrobe]}
  drawer: {akin: [cabinet]}
  shelf: {aka: [wall shelf, ledge, etagere, cubby, storage shelf, display shelf], like: [rack]}
  bookshelf: {aka: [book rack, book cabinet, book stand], like: [shelf]}
  shoe rack: {aka: [shoe stand, shoe cupboard, shoe storage, shoe bench]}
  coat rack: {aka: [coat tree, hat rack, coat peg, coat rail, jacket hook]}
  clothes rack: {aka: [clothing rack, hanging rail]}
  spice rack: {is: [rack], in: {kitchen: 1}}
  bike rack: {aka: [bicycle rack, bike stand], is: [rack]}
  plant stand: {is: [stand]}
  key rack: {aka: [key hook, key holder]}
  safe: {aka: [vault, lockbox, safe box]}
  storage chest: {aka: [blanket box, footlocker]}
  toy box: {aka: [toy chest, toy bin], is: [box], in: {nursery: 2}}
  jewelry box: {aka: [jewellery box], is: [box]}
  lunch box: {}
  music box: {}
  cardboard box: {aka: [shipping box, moving box, delivery box, packing box], like: [box]}
  plastic crate: {aka: [storage box, plastic box], like: [box]}
  basket: {akin: [trash can]}
  trash can: {aka: [waste basket, waste paper bin, waste can, litter bin, pedal bin, refuse bin, garbage pail, trash basket, paper bin, waste container, trash receptacle, waste receptacle, waste, ashcan, rubbish can]}
  recycling bin: {aka: [recycling box, recycling can, recycling container]}
  compost bin: {aka: [compost], is: [trash can]}
  sharps bin: {aka: [sharps container, biohazard bin]}
  mailbox: {aka: [pigeonhole, mail slot]}
  cooler: {aka: [cool box, ice chest], like: [fridge]}

  # Lights and decoration
  lamp: {aka: [lampshade, luminaire, lighting]}
  floor lamp: {aka: [floor light, standing light, uplighter, torchiere, arc lamp, stand lamp], like: [lamp]}
  desk lamp: {aka: [desk light, table light, reading light, bedside light, night lamp, task lamp, task light, anglepoise], like: [lamp]}
  ceiling light: {aka: [overhead light, hanging lamp, hanging light, downlight, pendant, spotlight], like: [light, chandelier]}
  lava lamp: {is: [lamp]}
  night light: {is: [lamp]}
  fairy lights: {aka: [string lights, christmas lights]}
  traffic light: {}
  light bulb: {aka: [bulb], like: [lamp]}
  fan: {aka: [desk fan, table fan, pedestal fan, standing fan, floor fan, tower fan]}
  rug: {aka: [area rug, floor rug, floor mat], like: [mat]}
  doormat: {aka: [welcome mat, entrance mat], like: [mat]}
  curtain: {like: [blinds]}
  blinds: {aka: [window shade, roller blind, venetian blind], like: [curtain]}
  cushion: {like: [pillow]}
  blanket: {aka: [throw blanket, bed cover, bed sheet, bed linen, doona]}
  mirror: {aka: [looking glass, wall mirror]}
  picture: {aka: [art, print, canvas, drawing, framed picture, framed print, framed photo, art piece, piece of art, oil painting, watercolor, watercolour, landscape, sketch, pic, wall picture], like: [poster]}
  poster: {like: [picture]}
  tapestry: {aka: [wall hanging], is: [decoration]}
  certificate: {aka: [diploma]}
  ornament: {aka: [knick knack, trinket], is: [decoration], like: [statue, decoration]}
  wreath: {is: [decoration]}
  disco ball: {}
  clock: {aka: [timepiece], or: [cuckoo clock, mantel clock]}
  alarm clock: {like: [clock]}
  plant: {aka: [indoor plant, greenery, foliage, potted tree, palm tree, potted palm, green plant], or: [ficus, monstera, bonsai, bamboo, shrub, bush, ivy, yucca, rubber plant, snake plant, spider plant, aloe, herb]}
  cactus: {akin: [plant]}
  flowers: {aka: [flower arrangement, vase of flowers, blossom, bloom], or: [orchid, rose, tulip, lily, sunflower, daisy, geranium], akin: [plant, vase]}
  vase: {aka: [urn, flower vase], akin: [flowers]}
  aquarium: {aka: [fishbowl, fish], or: [terrarium]}
  ashtray: {}
  piggy bank: {aka: [money box]}

  # Kitchen
  fridge: {aka: [frigidaire, chiller, mini fridge, minibar]}
  wine fridge: {aka: [wine cooler, wine chiller], is: [appliance]}
  freezer: {aka: [deep freeze, deep freezer], like: [fridge]}
  ice maker: {aka: [ice machine, ice dispenser], is: [appliance]}
  stove: {aka: [gas stove, gas burner, gas cooker, gas range, gas hob, induction hob, induction cooker, hot plate, cooking range, range cooker], like: [oven]}
  oven: {aka: [wall oven], like: [stove]}
  pizza oven: {is: [appliance]}
  toaster oven: {aka: [mini oven], is: [appliance]}
  dishwasher: {aka: [dish washing machine]}
  range hood: {aka: [extractor, extractor fan, exhaust hood, exhaust fan, stove hood, vent hood, oven hood, stove vent, kitchen hood]}
  sink: {aka: [washbowl, wash hand basin], like: [bathroom vanity]}
  faucet: {aka: [water tap, spigot], like: [sink]}
  counter: {aka: [benchtop, kitchen bench], like: [kitchen cabinet], akin: [cabinet, table]}
  kitchen island: {aka: [breakfast bar], like: [counter]}
  coffee machine: {aka: [coffee brewer, coffee pot, espresso maker, coffee station, coffee point, nespresso, keurig, percolator, cappuccino machine, coffee dispenser], or: [french press, cafetiere]}
  coffee grinder: {aka: [coffee mill], is: [appliance]}
  kettle: {aka: [water boiler, water kettle, electric jug], akin: [teapot]}
  waffle maker: {aka: [waffle iron], or: [sandwich maker, panini press], is: [appliance]}
  bread maker: {aka: [bread machine], is: [appliance]}
  popcorn machine: {aka: [popcorn maker], is: [appliance]}
  stand mixer: {aka: [food mixer, cake mixer, kitchenaid]}
  rice cooker: {or: [crockpot, instant pot]}
  water cooler: {aka: [water station, water machine, water point, hydration station], like: [drinking fountain]}
  drinking fountain: {aka: [bubbler], like: [water cooler]}
  vending machine: {aka: [drinks machine, soda machine, snack dispenser, candy machine, coke machine]}
  barbecue: {aka: [barbeque]}
  dish rack: {aka: [draining board, plate rack]}
  bread box: {aka: [bread bin], in: {kitchen: 1}}
  knife block: {in: {kitchen: 1}}
  baking tray: {aka: [baking sheet, baking tin, cake tin], is: [cookware]}
  colander: {aka: [strainer, sieve], is: [cookware]}
  grater: {}
  can opener: {aka: [tin opener]}
  bottle opener: {aka: [corkscrew]}
  rolling pin: {}
  oven glove: {aka: [oven mitt]}
  cutlery: {aka: [silverware, flatware]}
  tableware: {aka: [crockery, dinnerware, dishware]}
  mug: {aka: [tea mug], akin: [drinking glass]}
  drinking glass: {aka: [water glass], akin: [mug]}
  bottle: {aka: [drink bottle, drinks bottle]}
  water bottle: {like: [bottle]}
  wine bottle: {like: [bottle]}
  soda can: {aka: [soft drink, soda pop, pepsi, lemonade]}
  beer: {aka: [beer bottle, beer can], is: [drink]}
  juice: {aka: [orange juice, apple juice, juice box], is: [drink]}
  drink: {aka: [beverage, refreshment]}
  milk carton: {aka: [milk bottle, milk jug, milk box, milk pack]}
  jar: {aka: [canister]}
  snack: {or: [chips, crisps, cookie, biscuit, candy, chocolate, cracker], is: [food]}
  sandwich: {is: [food]}
  egg: {is: [food]}
  cheese: {is: [food]}
  butter: {is: [food]}
  yogurt: {aka: [yoghurt], is: [food]}
  pasta: {is: [food]}
  leftovers: {is: [food]}
  ice cream: {is: [food]}
  lemon: {is: [fruit, food]}
  pear: {is: [fruit, food]}
  grapes: {is: [fruit, food]}
  melon: {aka: [watermelon], is: [fruit, food]}
  pineapple: {is: [fruit, food]}
  vegetables: {aka: [veggies], or: [tomato, potato, lettuce, carrot, onion]}
  bread: {aka: [loaf of bread, bread loaf, baguette]}
  napkin: {aka: [serviette]}
  coaster: {}
  placemat: {aka: [table mat]}
  tea towel: {aka: [dish towel, dishcloth], like: [towel]}

  # Bathroom, laundry and cleaning
  toilet: {aka: [lav, potty, latrine, toilet seat]}
  shower: {aka: [shower cubicle, shower enclosure, shower tray]}
  towel: {aka: [washcloth, flannel, face cloth], like: [towel rack]}
  towel rack: {aka: [towel warmer, towel ring]}
  toilet paper: {aka: [toilet tissue, loo paper, toilet paper holder]}
  soap dispenser: {aka: [sanitiser], or: [hand soap, hand sanitiser, hand gel, soap dish]}
  toothpaste: {}
  razor: {aka: [shaver]}
  hairbrush: {aka: [comb], is: [brush]}
  plunger: {}
  cosmetics: {aka: [makeup, toiletries], or: [perfume, lotion, deodorant]}
  washing machine: {aka: [laundry machine, washer dryer]}
  tumble dryer: {aka: [drier, tumble drier, drying machine]}
  laundry basket: {aka: [washing basket, clothes basket, clothes hamper, laundry bin, linen basket]}
  drying rack: {aka: [clothesline, washing line]}
  vacuum cleaner: {aka: [vac, dyson]}
  air purifier: {aka: [air cleaner, air filter]}
  dustpan: {}
  cleaning cart: {aka: [janitor cart, housekeeping cart, cleaning trolley], is: [cart], like: [cart]}

  # Electronics and office
  television: {aka: [flat screen, flatscreen, tv screen, television screen, flat screen tv, smart tv, big screen], akin: [computer monitor]}
  computer monitor: {aka: [pc monitor, pc screen, computer display], like: [screen, computer]}
  desktop computer: {aka: [personal computer, imac, pc tower, desktop pc], like: [computer, computer monitor]}
  laptop: {aka: [macbook, chromebook, thinkpad, notebook pc], like: [computer]}
  tablet: {or: [kindle, e reader]}
  printer: {aka: [laser printer, inkjet printer, inkjet]}
  photocopier: {aka: [xerox, xerox machine, photocopy machine], like: [printer]}
  fax machine: {aka: [fax], is: [electronics]}
  laminator: {is: [electronics]}
  plotter: {is: [printer]}
  label printer: {aka: [label maker], is: [printer]}
  typewriter: {}
  answering machine: {aka: [answerphone, answer machine], is: [electronics]}
  telephone: {like: [phone]}
  mobile phone: {aka: [cell], like: [phone]}
  projector: {aka: [beamer]}
  projector screen: {like: [screen]}
  loudspeaker: {aka: [sound box, stereo speaker], or: [smart speaker, alexa, bluetooth speaker]}
  stereo: {aka: [music system, music player, audio system, amp, boombox, cd player], like: [loudspeaker, radio]}
  dvd player: {aka: [blu ray player], or: [vcr, set top box, cable box], is: [electronics]}
  game console: {aka: [games console, gaming console, video game console], or: [nintendo, wii]}
  game controller: {aka: [controller]}
  remote control: {aka: [remote controller, clicker, zapper]}
  headphones: {aka: [earbuds, airpods]}
  vr headset: {is: [electronics]}
  baby monitor: {is: [electronics]}
  karaoke machine: {is: [electronics]}
  jukebox: {}
  slot machine: {aka: [fruit machine]}
  wifi router: {aka: [wifi, wi fi, wi fi router, access point, internet router]}
  network switch: {is: [electronics]}
  server rack: {aka: [server cabinet, network rack, network cabinet]}
  charging station: {aka: [charging point, charge point, charging pad, charging base, charging port, recharging station, battery charger, robot dock], or: [phone charger]}
  battery: {aka: [power bank]}
  whiteboard: {aka: [dry erase board, marker board], or: [smartboard], like: [board]}
  bulletin board: {aka: [message board, memo board]}
  book: {aka: [paperback, hardback, hardcover], or: [cookbook, dictionary, bible]}
  binder: {aka: [file folder]}
  clipboard: {is: [stationery]}
  ruler: {is: [stationery]}
  eraser: {is: [stationery]}
  paper tray: {aka: [in tray, inbox, letter tray]}
  cd: {aka: [dvd, compact disc]}
  time clock: {aka: [punch clock]}

  # Belongings, toys and pets
  backpack: {aka: [knapsack, book bag], like: [bag]}
  handbag: {like: [bag]}
  gym bag: {aka: [duffel bag, duffle bag, sports bag, holdall], is: [bag], like: [bag]}
  golf bag: {aka: [golf club]}
  suitcase: {aka: [travel bag, trolley case]}
  briefcase: {aka: [attache case]}
  umbrella: {aka: [brolly]}
  clothes: {aka: [laundry pile]}
  trousers: {aka: [pants, jeans], is: [clothes]}
  dress: {is: [clothes]}
  scarf: {is: [clothes]}
  gloves: {is: [clothes]}
  socks: {is: [clothes]}
  bathrobe: {aka: [robe, dressing gown], is: [clothes]}
  apron: {is: [clothes]}
  lab coat: {is: [clothes]}
  shoes: {or: [sandal, trainers, heels]}
  eyeglasses: {aka: [specs, reading glasses, eyeglass]}
  goggles: {aka: [safety glasses, safety goggles]}
  keys: {aka: [car key, house key, key ring]}
  jewelry: {aka: [jewellery], or: [necklace, bracelet, earring]}
  credit card: {aka: [bank card]}
  passport: {}
  teddy bear: {aka: [plushie, cuddly toy, stuffed toy, stuffed bear, bear], like: [toy]}
  rocking horse: {aka: [toy horse, hobby horse, horse]}
  train set: {aka: [toy train, model train], is: [toy]}
  jigsaw: {aka: [puzzle, jigsaw puzzle], is: [toy]}
  play mat: {is: [mat]}
  baby gate: {aka: [stair gate, safety gate]}
  swing: {aka: [swing set]}
  slide: {}
  sandbox: {aka: [sandpit]}
  trampoline: {}
  tent: {}
  pet bed: {aka: [cat basket, dog cushion, pet basket]}
  pet bowl: {aka: [food bowl, water bowl, dog dish, cat dish, pet feeder, feeding bowl]}
  dog house: {aka: [kennel, dog crate]}
  leash: {aka: [dog leash, dog lead]}
  cat tree: {aka: [cat tower]}
  bird feeder: {or: [bird bath, bird table, birdhouse]}
  cage: {or: [hamster cage]}

  # Music, games and sport
  piano: {aka: [baby grand, pianoforte], like: [synthesizer]}
  synthesizer: {aka: [synth, synthesiser, music keyboard, piano keyboard], like: [piano]}
  organ: {is: [instrument]}
  guitar: {or: [bass guitar, ukulele, banjo]}
  cello: {is: [instrument]}
  harp: {is: [instrument]}
  flute: {is: [instrument]}
  trumpet: {is: [instrument]}
  saxophone: {aka: [sax], is: [instrument]}
  accordion: {is: [instrument]}
  instrument: {aka: [musical instrument]}
  pool table: {aka: [billiards]}
  ping pong table: {aka: [table tennis, ping pong]}
  exercise bike: {aka: [spin bike, exercise bicycle, stationary bicycle, peloton, fitness bike]}
  squat rack: {aka: [power rack], is: [exercise equipment], in: {gym: 4}}
  pull up bar: {aka: [chin up bar], is: [exercise equipment]}
  dumbbell: {aka: [hand weight, free weight]}
  bicycle: {aka: [pushbike, mountain bike, cycle]}
  tricycle: {aka: [trike], is: [vehicle]}
  surfboard: {}
  snowboard: {}
  skis: {aka: [ski]}
  kayak: {aka: [canoe]}
  fishing rod: {}

  # Laboratory and hospital
  lab bench: {aka: [lab table], like: [workbench, bench, table]}
  fume hood: {aka: [flow hood, laminar flow hood]}
  autoclave: {aka: [sterilizer, steriliser], is: [lab equipment]}
  spectrometer: {aka: [spectrophotometer], is: [lab equipment]}
  pcr machine: {aka: [thermocycler, thermal cycler], is: [lab equipment]}
  bunsen burner: {is: [lab equipment]}
  water bath: {is: [lab equipment]}
  pipette: {is: [lab equipment]}
  glove box: {is: [lab equipment]}
  eyewash station: {aka: [eyewash, eye wash]}
  safety shower: {aka: [emergency shower]}
  weighing scale: {aka: [balance, weighing machine]}
  oscilloscope: {aka: [scope]}
  multimeter: {is: [tool]}
  soldering iron: {aka: [soldering station], is: [tool]}
  power supply: {aka: [psu], or: [ups], is: [electronics]}
  laser cutter: {is: [tool]}
  robot arm: {aka: [cobot]}
  hospital bed: {like: [bed]}
  medical cart: {aka: [medication cart, medicine cart, drug trolley, medicine trolley, med cart], like: [cart]}
  ultrasound machine: {aka: [ultrasound], is: [medical equipment]}
  ecg machine: {aka: [ecg, ekg, ekg machine], is: [medical equipment]}
  infusion pump: {aka: [iv pump, syringe pump], is: [medical equipment]}
  blood pressure monitor: {is: [medical equipment]}
  stethoscope: {is: [medical equipment]}
  thermometer: {}
  defibrillator: {aka: [defib]}
  first aid kit: {aka: [first aid, medical kit, med kit, first aid cabinet, first aid station, emergency kit]}
  pill bottle: {aka: [meds, painkiller, aspirin]}

  # Shop, warehouse, workshop and garden
  checkout counter: {aka: [cash desk, cashier, cashier desk, sales counter, pay desk], like: [cash register, counter]}
  cash register: {aka: [point of sale, pos terminal], like: [checkout counter]}
  store shelf: {aka: [gondola], like: [shelf]}
  shopping cart: {like: [cart]}
  mannequin: {aka: [dummy]}
  kiosk: {aka: [info point, information kiosk]}
  cart: {aka: [wagon, pushcart, utility cart, serving cart, bar cart]}
  golf cart: {is: [vehicle]}
  pallet: {aka: [skid]}
  pallet rack: {aka: [pallet racking, pallet shelf], like: [rack, shelf]}
  pallet jack: {aka: [pump truck, pallet mover]}
  forklift: {aka: [lift truck, fork truck]}
  scissor lift: {aka: [cherry picker], is: [vehicle]}
  crane: {aka: [hoist]}
  packing table: {aka: [packing station, packing bench], is: [table]}
  barcode scanner: {}
  traffic cone: {aka: [pylon]}
  dumpster: {aka: [skip bin]}
  toolbox: {aka: [tool cabinet, tool case, tool cart]}
  pegboard: {aka: [tool wall, tool board]}
  drill press: {aka: [pillar drill], is: [tool]}
  saw: {or: [band saw, chainsaw, circular saw, miter saw]}
  cnc machine: {aka: [cnc, cnc mill, cnc router], is: [tool]}
  grinder: {aka: [bench grinder, angle grinder], or: [sander], is: [tool]}
  welder: {aka: [welding machine], is: [tool]}
  vise: {aka: [vice], is: [tool]}
  anvil: {is: [tool]}
  pliers: {is: [tool]}
  tape measure: {aka: [measuring tape], is: [tool]}
  air compressor: {aka: [compressor]}
  generator: {}
  pump: {}
  kiln: {}
  pottery wheel: {}
  wheelbarrow: {}
  rake: {is: [tool]}
  leaf blower: {}
  hose: {aka: [garden hose, hosepipe]}
  solar panel: {}
  van: {is: [vehicle]}
  truck: {aka: [lorry], is: [vehicle]}

rooms:
  living room: [lounge room, drawing room, great room, common room, lounge area, sitting area, seating area, living space]
  kitchen: [cookhouse, scullery, tea kitchen]
  dining room: [breakfast room, breakfast nook, dining nook, eating area, dinner room, dining space, dining]
  bedroom: [bedchamber, sleeping area, spare room, master suite, sleeping quarters]
  bathroom: [half bath, cloakroom toilet, ladies room, mens room, gents, ladies, privy, wet room]
  office: [work area, computer room, study room]
  hallway: [aisle way, walkway, gangway]
  entrance: [front hall, entrance way, porchway, anteroom, entrance area]
  lobby: [reception area, front of house]
  nursery: [kids bedroom, children bedroom, child bedroom, baby bedroom, toy room, creche]
  laundry room: [washing room, laundry area, laundromat, launderette]
  storage room: [supply room, supply closet, storage area, store cupboard, broom closet, utility closet, junk room]
  balcony: [verandah, loggia]
  garden: [lawn]
  stairwell: [stair hall]
  gym: [weight room, fitness center, fitness centre, home gym]
  game room: [gaming room, billiard room, pool room]
  meeting room: [huddle room, seminar room, briefing room, meeting area]
  classroom: [schoolroom, lecture theatre, lecture theater, training room]
  cafeteria: [staff room, mess hall, refectory, food court, tea room, coffee room, break area, coffee shop]
  locker room: [fitting room]
  server room: [data centre, comms room, it room, network room]
  workshop: [makerspace, tool room, wood shop]
  ward: [sick bay, infirmary, clinic, consulting room, examination room]
  warehouse: [storehouse, shipping area, receiving area, goods in]
  conservatory: [sunroom, winter garden]
  cinema: [home theater, home theatre, home cinema, media room, movie room]
  boiler room: [plant room, mechanical room, furnace room]
  mail room: [post room]
  copy room: [print room, printer room]
  operating room: [operating theatre, operating theater]
  pharmacy: [dispensary]
  gallery: [exhibition hall, showroom]
  chapel: [prayer room]
  wine cellar: []
  greenhouse: []
  shed: []
  car park: [parking lot]
  aisle: []
