# Indoor things. A key is a label, and also a zero-shot class of the image encoder: keep labels plain and distinct.
#   aka: other names for the same thing      is: what it is a kind of (a label or a general word; inherited)
#   or: things that look alike and share the label, but are not each other
#   in: how strongly it suggests a room, from 1 (hardly) to 5 (by itself)      structure: never a target

wall: {aka: [partition wall], structure: true}
tiled wall: {is: [wall], structure: true}
brick wall: {is: [wall], structure: true}
floor: {aka: [flooring, ground, ground plane], structure: true}
wooden floor: {aka: [parquet], is: [floor], structure: true}
tiled floor: {is: [floor], structure: true}
carpeted floor: {is: [floor], structure: true}
ceiling: {aka: [roof], structure: true}
baseboard: {aka: [skirting board, skirting], structure: true}
ceiling beam: {aka: [beam, rafter], structure: true}

# Parts of a building
door: {aka: [doorway, door frame], or: [front door, back door, gate]}
sliding door: {aka: [patio door], is: [door]}
garage door: {aka: [roller door], is: [door], in: {garage: 4, warehouse: 2}}
window: {aka: [window frame, windowsill, window sill]}
stairs: {aka: [staircase, stairway, stair], in: {hallway: 2}}
elevator: {aka: [lift], in: {lobby: 2, hallway: 2}}
escalator: {in: {shop: 2, lobby: 2}}
pillar: {aka: [column]}
railing: {aka: [handrail, banister, balustrade], in: {balcony: 1, hallway: 1}}
fireplace: {aka: [hearth, mantelpiece, mantel, fire place], in: {living room: 3}}
radiator: {is: [heater]}
heater: {aka: [space heater], is: [appliance]}
air conditioner: {aka: [aircon, ac, air conditioning, ac unit], is: [appliance]}
air vent: {aka: [vent, grille]}
pipe: {aka: [duct, pipework]}
water heater: {aka: [boiler], is: [appliance], in: {laundry room: 2}}
fuse box: {aka: [electrical panel, breaker box, switchboard]}
light switch: {aka: [switch]}
power outlet: {aka: [outlet, socket, power socket, wall socket]}
thermostat: {}
smoke detector: {aka: [smoke alarm]}
fire alarm: {}
fire extinguisher: {aka: [extinguisher]}
security camera: {aka: [cctv, surveillance camera], is: [camera]}
intercom: {aka: [doorbell]}
door handle: {aka: [handle, doorknob, door knob]}
sign: {aka: [signpost, placard]}
exit sign: {is: [sign], in: {hallway: 1}}
room divider: {aka: [partition, folding screen, divider, cubicle]}
turnstile: {in: {lobby: 3}}

# Seats, tables and beds
chair: {is: [seat, furniture]}
armchair: {aka: [easy chair, lounge chair, recliner], is: [chair], in: {living room: 2}}
office chair: {aka: [desk chair, swivel chair, computer chair], is: [chair], in: {office: 2, meeting room: 1}}
rocking chair: {is: [chair], in: {living room: 1}}
high chair: {aka: [baby chair], is: [chair], in: {kitchen: 1, dining room: 1}}
deck chair: {aka: [sun lounger, lounger], is: [chair], in: {balcony: 3}}
stool: {aka: [bar stool], is: [seat, furniture], in: {kitchen: 1}}
bench: {aka: [pew], is: [seat, furniture]}
sofa: {aka: [couch, settee, loveseat, sectional, futon, divan, chaise longue], is: [seat, furniture], in: {living room: 4}}
ottoman: {aka: [footstool, pouf, pouffe, footrest], is: [seat, furniture], in: {living room: 1}}
bean bag: {aka: [bean bag chair], is: [seat, furniture]}
hammock: {in: {balcony: 2}}
table: {is: [furniture]}
dining table: {aka: [dinner table], is: [table], in: {dining room: 4, kitchen: 2}}
coffee table: {aka: [tea table], is: [table], in: {living room: 3}}
side table: {aka: [end table, console table], is: [table], in: {living room: 1}}
conference table: {aka: [meeting table], is: [table], in: {meeting room: 5}}
desk: {aka: [writing desk, study table, work desk, office desk, computer desk, workstation], is: [table], in: {office: 3, bedroom: 1}}
reception desk: {aka: [front desk, help desk, information desk], is: [desk], in: {lobby: 5}}
nightstand: {aka: [bedside table, bedstand, night table, bedside cabinet], is: [table], in: {bedroom: 3}}
dressing table: {aka: [vanity table, makeup table], is: [table], in: {bedroom: 2}}
workbench: {aka: [work table], is: [table, bench], in: {workshop: 4, garage: 2, laboratory: 1}}
lectern: {aka: [podium], is: [furniture], in: {classroom: 3}}
bed: {aka: [double bed, single bed], is: [furniture], in: {bedroom: 5}}
bunk bed: {is: [bed], in: {bedroom: 4, nursery: 3}}
crib: {aka: [cot, cradle, baby bed, bassinet], is: [furniture], in: {nursery: 5, bedroom: 2}}
changing table: {is: [table], in: {nursery: 4}}
mattress: {in: {bedroom: 3}}

# Storage
cabinet: {aka: [cupboard], is: [furniture]}
kitchen cabinet: {aka: [kitchen cupboard, kitchen unit], is: [cabinet], in: {kitchen: 3}}
filing cabinet: {aka: [file cabinet], is: [cabinet], in: {office: 3}}
display cabinet: {aka: [display case, showcase, vitrine, china cabinet], is: [cabinet], in: {shop: 1, living room: 1}}
bathroom vanity: {aka: [vanity, washstand], is: [cabinet], in: {bathroom: 3}}
medicine cabinet: {is: [cabinet], in: {bathroom: 2}}
sideboard: {aka: [credenza, buffet], is: [cabinet], in: {dining room: 2, living room: 1}}
tv stand: {aka: [tv cabinet, tv unit, tv table, media console, entertainment center], is: [cabinet, stand], in: {living room: 3}}
wardrobe: {aka: [closet, armoire], is: [cabinet], in: {bedroom: 3}}
dresser: {aka: [chest of drawers, bureau, commode], is: [drawer], in: {bedroom: 2}}
drawer: {aka: [drawer unit], is: [furniture]}
shelf: {aka: [shelving, shelving unit, shelf unit], is: [furniture]}
bookshelf: {aka: [bookcase], is: [shelf], in: {office: 1.5, living room: 1.5, library: 1.5}}
shoe rack: {aka: [shoe cabinet, shoe shelf], is: [rack, furniture], in: {hallway: 3}}
coat rack: {aka: [coat stand, hat stand, coat hook, hall tree], is: [rack, stand], in: {hallway: 3}}
clothes rack: {aka: [clothes rail, garment rack], is: [rack], in: {shop: 2, bedroom: 1}}
wine rack: {is: [rack], in: {kitchen: 1, dining room: 1}}
magazine rack: {is: [rack]}
umbrella stand: {is: [stand], in: {hallway: 2}}
locker: {is: [furniture], in: {locker room: 2}}
safe: {aka: [strongbox], in: {office: 1}}
storage chest: {aka: [chest, trunk], is: [furniture]}
box: {is: [container]}
cardboard box: {aka: [carton, parcel, package], is: [box], in: {warehouse: 1, storage room: 1}}
plastic crate: {aka: [crate, tote, storage bin], is: [box], in: {warehouse: 1, storage room: 1}}
basket: {is: [container]}
bucket: {aka: [pail], is: [container]}
trash can: {aka: [bin, trash, garbage, rubbish, garbage can, rubbish bin, trash bin, garbage bin, waste bin, dustbin, wastebasket, waste paper basket], is: [container]}
recycling bin: {aka: [recycling, recycle bin], is: [trash can]}
mailbox: {aka: [letterbox, post box], in: {lobby: 2}}

# Lights and decoration
lamp: {is: [light]}
floor lamp: {aka: [standing lamp, standard lamp], is: [lamp], in: {living room: 1}}
desk lamp: {aka: [table lamp, reading lamp, bedside lamp], is: [lamp]}
ceiling light: {aka: [ceiling lamp, pendant light, pendant lamp, light fixture], is: [lamp]}
chandelier: {is: [lamp], in: {dining room: 1, living room: 1}}
wall lamp: {aka: [sconce, wall light], is: [lamp]}
lantern: {is: [light]}
flashlight: {aka: [torch]}
candle: {aka: [candlestick, candle holder], is: [decoration]}
fan: {aka: [electric fan, ventilator], is: [appliance]}
ceiling fan: {is: [fan]}
rug: {aka: [carpet], is: [mat]}
doormat: {is: [mat], in: {hallway: 2}}
curtain: {aka: [drape, drapery]}
blinds: {aka: [window blind, blind, shutter]}
cushion: {aka: [throw pillow], is: [pillow], in: {living room: 1}}
pillow: {in: {bedroom: 1}}
blanket: {aka: [duvet, quilt, comforter, bedding, bedspread], in: {bedroom: 1}}
tablecloth: {in: {dining room: 1}}
mirror: {}
picture: {aka: [painting, artwork, portrait, photo, photograph, picture frame, photo frame, wall art], is: [decoration]}
poster: {is: [picture]}
map: {aka: [wall map]}
flag: {aka: [banner]}
clock: {aka: [wall clock]}
alarm clock: {is: [clock], in: {bedroom: 1}}
grandfather clock: {is: [clock], in: {living room: 1}}
calendar: {}
plant: {aka: [potted plant, houseplant, pot plant, flower pot, plant pot, planter], or: [tree, palm, fern]}
cactus: {aka: [succulent], is: [plant]}
flowers: {aka: [flower, bouquet], is: [plant]}
christmas tree: {is: [plant, decoration], in: {living room: 1}}
vase: {is: [decoration]}
statue: {aka: [sculpture, figurine, statuette, bust], is: [decoration]}
trophy: {is: [decoration]}
globe: {is: [decoration]}
aquarium: {aka: [fish tank], in: {living room: 1}}

# Kitchen
fridge: {aka: [refrigerator, icebox, fridge freezer], is: [appliance], in: {kitchen: 5}}
freezer: {aka: [chest freezer], is: [appliance], in: {kitchen: 2}}
stove: {aka: [cooker, hob, cooktop, stovetop, range, burner, stove burner, cooking bench], is: [appliance], in: {kitchen: 5}}
oven: {is: [appliance], in: {kitchen: 4}}
microwave: {aka: [microwave oven], is: [appliance], in: {kitchen: 3}}
dishwasher: {is: [appliance], in: {kitchen: 4}}
range hood: {aka: [cooker hood, extractor hood, hood], is: [appliance], in: {kitchen: 4}}
sink: {aka: [basin, washbasin, sink basin, hand basin], in: {kitchen: 2, bathroom: 2}}
faucet: {aka: [tap], in: {kitchen: 1, bathroom: 1}}
counter: {aka: [countertop, worktop, work surface], is: [furniture], in: {kitchen: 3}}
kitchen island: {aka: [island], is: [counter], in: {kitchen: 4}}
bar counter: {aka: [bar], is: [counter], in: {cafeteria: 2, kitchen: 1}}
coffee machine: {aka: [coffee maker, espresso machine], is: [appliance], in: {kitchen: 2}}
kettle: {aka: [tea kettle], is: [appliance], in: {kitchen: 2}}
toaster: {is: [appliance], in: {kitchen: 2}}
blender: {or: [food processor, juicer], is: [appliance], in: {kitchen: 2}}
stand mixer: {aka: [mixer], is: [appliance], in: {kitchen: 2}}
rice cooker: {or: [slow cooker, pressure cooker], is: [appliance], in: {kitchen: 2}}
air fryer: {aka: [fryer], is: [appliance], in: {kitchen: 2}}
water cooler: {aka: [water dispenser], is: [appliance], in: {office: 1}}
drinking fountain: {aka: [water fountain], in: {hallway: 1}}
vending machine: {aka: [snack machine], in: {cafeteria: 2, lobby: 1}}
barbecue: {aka: [grill, bbq], in: {balcony: 3}}
dish rack: {aka: [drainer], is: [rack], in: {kitchen: 2}}
cooking pot: {aka: [pot, saucepan, casserole], is: [cookware], in: {kitchen: 2}}
frying pan: {aka: [pan, skillet, wok], is: [cookware], in: {kitchen: 2}}
cutting board: {aka: [chopping board], in: {kitchen: 2}}
kitchen utensils: {aka: [utensil, cooking utensil], or: [spatula, ladle, whisk], in: {kitchen: 2}}
knife: {is: [cutlery], in: {kitchen: 1}}
fork: {is: [cutlery], in: {kitchen: 1}}
spoon: {is: [cutlery], in: {kitchen: 1}}
plate: {aka: [dish, saucer], is: [tableware], in: {kitchen: 1, dining room: 1}}
bowl: {is: [tableware], in: {kitchen: 1}}
mug: {aka: [cup, coffee cup, coffee mug, teacup], is: [tableware]}
drinking glass: {aka: [glass, tumbler], is: [tableware]}
wine glass: {is: [drinking glass], in: {dining room: 1}}
teapot: {is: [tableware], in: {kitchen: 1}}
jug: {aka: [pitcher, carafe], is: [tableware]}
tray: {}
bottle: {is: [container]}
water bottle: {aka: [bottle of water, thermos], is: [bottle, drink]}
wine bottle: {aka: [bottle of wine, wine], is: [bottle, drink]}
soda can: {aka: [can, soda, coke, cola, tin], is: [drink]}
milk carton: {aka: [milk], is: [drink], in: {kitchen: 1}}
jar: {is: [container], in: {kitchen: 1}}
salt shaker: {aka: [salt], or: [pepper shaker, pepper mill], in: {kitchen: 1}}
cereal box: {aka: [cereal], is: [food, box], in: {kitchen: 1}}
fruit bowl: {is: [bowl, fruit], in: {kitchen: 1}}
apple: {is: [fruit, food]}
banana: {is: [fruit, food]}
orange: {is: [fruit, food]}
vegetables: {aka: [vegetable], is: [food], in: {kitchen: 1}}
bread: {aka: [loaf], is: [food], in: {kitchen: 1}}
cake: {is: [food]}
pizza: {is: [food]}
paper towel: {aka: [kitchen roll], in: {kitchen: 1}}
sponge: {}

# Bathroom, laundry and cleaning
toilet: {aka: [loo, lavatory, wc, toilet bowl, water closet], in: {bathroom: 5}}
urinal: {in: {bathroom: 5}}
bidet: {in: {bathroom: 4}}
bathtub: {aka: [bath, tub, jacuzzi], in: {bathroom: 5}}
shower: {aka: [shower stall, shower cabin, shower head], in: {bathroom: 5}}
shower curtain: {is: [curtain], in: {bathroom: 3}}
towel: {aka: [hand towel, bath towel], in: {bathroom: 2}}
towel rack: {aka: [towel rail, towel holder, towel bar], is: [rack], in: {bathroom: 2}}
toilet paper: {aka: [toilet roll, loo roll], in: {bathroom: 3}}
toilet brush: {is: [brush], in: {bathroom: 2}}
bath mat: {is: [mat], in: {bathroom: 2}}
soap dispenser: {aka: [sanitizer], or: [soap, hand sanitizer], in: {bathroom: 1}}
shampoo bottle: {aka: [shampoo], is: [bottle], in: {bathroom: 1}}
toothbrush: {is: [brush], in: {bathroom: 2}}
hair dryer: {aka: [blow dryer], is: [appliance], in: {bathroom: 1}}
hand dryer: {is: [appliance], in: {bathroom: 3}}
weighing scale: {aka: [scale, bathroom scale], in: {bathroom: 1}}
tissue box: {aka: [tissue, box of tissues, kleenex], is: [box], in: {bathroom: 1}}
washing machine: {aka: [washer, clothes washer], is: [appliance], in: {laundry room: 5, bathroom: 1}}
tumble dryer: {aka: [dryer, clothes dryer], is: [appliance], in: {laundry room: 4}}
laundry basket: {aka: [hamper, laundry hamper], is: [basket], in: {laundry room: 2}}
drying rack: {aka: [clothes horse, airer], is: [rack], in: {laundry room: 2}}
ironing board: {in: {laundry room: 3}}
clothes iron: {aka: [iron], is: [appliance], in: {laundry room: 2}}
sewing machine: {is: [appliance]}
vacuum cleaner: {aka: [vacuum, hoover], is: [appliance]}
robot vacuum: {aka: [roomba], is: [vacuum cleaner]}
air purifier: {or: [humidifier, dehumidifier], is: [appliance]}
broom: {in: {storage room: 1}}
mop: {in: {storage room: 1}}
spray bottle: {aka: [detergent], is: [bottle], in: {laundry room: 1}}
wet floor sign: {is: [sign]}

# Electronics and office
television: {aka: [tv, telly, tv set], is: [screen, electronics], in: {living room: 3}}
computer monitor: {aka: [monitor, computer screen, display], is: [screen, computer], in: {office: 2}}
desktop computer: {aka: [pc, desktop, computer tower, computer case], is: [computer, electronics], in: {office: 2}}
laptop: {aka: [laptop computer, notebook computer], is: [computer, electronics], in: {office: 1}}
tablet: {aka: [ipad, tablet computer], is: [electronics]}
keyboard: {aka: [computer keyboard], is: [electronics], in: {office: 1}}
computer mouse: {aka: [mouse], is: [electronics], in: {office: 1}}
mouse pad: {aka: [mouse mat]}
printer: {is: [electronics], in: {office: 2}}
photocopier: {aka: [copier, copy machine], is: [printer], in: {office: 3}}
scanner: {is: [electronics], in: {office: 1}}
paper shredder: {aka: [shredder], in: {office: 2}}
telephone: {aka: [desk phone, landline], is: [phone, electronics], in: {office: 1}}
mobile phone: {aka: [cell phone, smartphone, mobile, iphone], is: [phone, electronics]}
projector: {is: [electronics], in: {meeting room: 2, classroom: 2}}
projector screen: {aka: [projection screen], is: [screen], in: {meeting room: 3, classroom: 2}}
loudspeaker: {aka: [speaker], or: [subwoofer, soundbar], is: [electronics]}
stereo: {aka: [hifi, hi fi, sound system, amplifier], is: [electronics], in: {living room: 1}}
radio: {is: [electronics]}
record player: {aka: [turntable, gramophone], is: [electronics], in: {living room: 1}}
game console: {or: [playstation, xbox], is: [electronics], in: {living room: 1}}
game controller: {aka: [gamepad, joystick], is: [electronics]}
remote control: {aka: [remote, tv remote], is: [electronics]}
headphones: {aka: [headset, earphones], is: [electronics]}
microphone: {aka: [mic], is: [electronics]}
camera: {aka: [webcam], is: [electronics]}
tripod: {}
wifi router: {aka: [router, modem], is: [electronics]}
server rack: {aka: [server], is: [rack, electronics], in: {server room: 5}}
power strip: {aka: [extension cord, extension lead]}
cable: {aka: [wire, cord]}
charging station: {aka: [charger, charging dock, dock, docking station]}
whiteboard: {is: [board], in: {meeting room: 2, office: 1, classroom: 1}}
blackboard: {aka: [chalkboard], is: [board], in: {classroom: 4}}
bulletin board: {aka: [notice board, pinboard, cork board], is: [board], in: {office: 1}}
flip chart: {in: {meeting room: 2}}
easel: {}
book: {aka: [textbook, novel]}
binder: {aka: [folder, ring binder], in: {office: 1}}
notebook: {aka: [notepad], is: [stationery]}
paper: {aka: [document, paperwork, sheet of paper], is: [stationery]}
magazine: {}
newspaper: {}
envelope: {aka: [letter, mail], is: [stationery]}
sticky note: {aka: [post it], is: [stationery]}
pen: {or: [pencil, marker], is: [stationery]}
pen holder: {aka: [pencil cup, pencil holder], is: [stationery]}
stapler: {is: [stationery]}
hole punch: {is: [stationery]}
scissors: {is: [stationery]}
tape roll: {aka: [tape, tape dispenser], is: [stationery]}
calculator: {}

# Belongings, toys, pets and people
bag: {}
backpack: {aka: [rucksack, school bag], is: [bag]}
handbag: {aka: [purse], is: [bag]}
shopping bag: {aka: [plastic bag, paper bag], is: [bag]}
suitcase: {aka: [luggage, baggage]}
briefcase: {is: [bag]}
umbrella: {aka: [parasol]}
clothes: {aka: [clothing, garment]}
jacket: {aka: [coat], is: [clothes]}
shirt: {aka: [jumper], or: [t shirt, sweater], is: [clothes]}
hat: {aka: [cap], is: [clothes]}
helmet: {aka: [hard hat]}
shoes: {aka: [shoe, footwear], or: [sneaker, boot, slipper], in: {hallway: 1}}
clothes hanger: {aka: [hanger, coat hanger]}
eyeglasses: {aka: [spectacles, sunglasses, glasses]}
wristwatch: {aka: [watch]}
keys: {aka: [key, keychain]}
wallet: {}
toy: {in: {nursery: 1}}
teddy bear: {aka: [teddy, stuffed animal, soft toy, plush toy], is: [toy], in: {nursery: 1}}
doll: {is: [toy], in: {nursery: 1}}
dollhouse: {is: [toy], in: {nursery: 3}}
toy car: {is: [toy], in: {nursery: 1}}
toy blocks: {aka: [building blocks, lego], is: [toy], in: {nursery: 1}}
rocking horse: {is: [toy], in: {nursery: 3}}
board game: {aka: [chessboard, chess set], is: [toy]}
balloon: {}
playpen: {in: {nursery: 3}}
stroller: {aka: [pram, pushchair, buggy]}
pet bed: {aka: [dog bed, cat bed, dog basket]}
pet bowl: {aka: [dog bowl, cat bowl], is: [bowl], in: {kitchen: 1}}
cat tree: {aka: [scratching post]}
litter box: {aka: [litter tray]}
cage: {aka: [birdcage]}
dog: {aka: [puppy], is: [pet, animal]}
cat: {aka: [kitten], is: [pet, animal]}
person: {aka: [human, visitor], or: [man, woman]}
robot: {in: {laboratory: 1}}

# Music, games and sport
piano: {aka: [grand piano, upright piano], is: [instrument], in: {living room: 1}}
synthesizer: {aka: [electric piano, digital piano], is: [instrument]}
guitar: {is: [instrument]}
violin: {aka: [fiddle], is: [instrument]}
drum kit: {aka: [drum, drum set], is: [instrument]}
music stand: {is: [stand]}
pool table: {aka: [billiard table, snooker table], in: {game room: 4}}
ping pong table: {aka: [table tennis table], in: {game room: 4}}
foosball table: {aka: [foosball, table football], in: {game room: 4}}
arcade machine: {aka: [pinball machine], in: {game room: 4}}
dartboard: {in: {game room: 2}}
treadmill: {aka: [running machine], is: [exercise equipment], in: {gym: 4}}
exercise bike: {aka: [stationary bike], is: [exercise equipment, bicycle], in: {gym: 4}}
elliptical trainer: {aka: [elliptical, cross trainer], is: [exercise equipment], in: {gym: 4}}
rowing machine: {aka: [rower], is: [exercise equipment], in: {gym: 4}}
weight machine: {aka: [multi gym, exercise machine, fitness equipment, gym equipment], is: [exercise equipment], in: {gym: 4}}
weight bench: {aka: [bench press], is: [exercise equipment, bench], in: {gym: 4}}
dumbbell: {is: [weight, exercise equipment], in: {gym: 2}}
barbell: {is: [weight, exercise equipment], in: {gym: 3}}
kettlebell: {is: [weight, exercise equipment], in: {gym: 2}}
punching bag: {aka: [punchbag], is: [exercise equipment], in: {gym: 3}}
yoga mat: {aka: [exercise mat, gym mat], is: [mat], in: {gym: 2}}
exercise ball: {aka: [yoga ball, gym ball], is: [ball], in: {gym: 2}}
ball: {aka: [soccer ball], or: [football, basketball], is: [toy]}
basketball hoop: {in: {gym: 3}}
tennis racket: {aka: [racket, racquet]}
baseball bat: {aka: [bat]}
skateboard: {}
bicycle: {aka: [bike], is: [vehicle], in: {garage: 2}}
scooter: {is: [vehicle]}
motorcycle: {aka: [motorbike], is: [vehicle], in: {garage: 4}}
car: {aka: [automobile], is: [vehicle], in: {garage: 5}}

# Laboratory and hospital
lab bench: {aka: [laboratory bench], is: [table, bench], in: {laboratory: 4}}
fume hood: {aka: [fume cupboard, biosafety cabinet], in: {laboratory: 5}}
microscope: {is: [lab equipment], in: {laboratory: 4}}
centrifuge: {is: [lab equipment], in: {laboratory: 4}}
incubator: {is: [lab equipment], in: {laboratory: 3}}
oscilloscope: {is: [lab equipment], in: {laboratory: 3}}
beaker: {aka: [flask], is: [lab equipment], in: {laboratory: 2}}
test tube rack: {aka: [test tube], is: [lab equipment], in: {laboratory: 3}}
gas cylinder: {aka: [oxygen tank, gas bottle], in: {laboratory: 1, workshop: 1}}
robot arm: {aka: [robotic arm, manipulator], is: [robot], in: {laboratory: 2}}
3d printer: {is: [printer], in: {laboratory: 2, workshop: 2}}
drone: {aka: [quadcopter], in: {laboratory: 1}}
telescope: {}
hospital bed: {aka: [patient bed], is: [bed], in: {ward: 5}}
examination table: {aka: [exam table, operating table, treatment table], is: [table], in: {ward: 4}}
stretcher: {aka: [gurney], in: {ward: 3}}
wheelchair: {in: {ward: 1}}
walking frame: {aka: [walker, rollator], in: {ward: 1}}
crutches: {aka: [crutch], or: [walking stick, cane]}
iv stand: {aka: [iv pole, drip stand], is: [stand], in: {ward: 4}}
patient monitor: {aka: [heart monitor], is: [medical equipment, screen], in: {ward: 3}}
medical cart: {aka: [crash cart, instrument cart], is: [cart, medical equipment], in: {ward: 3}}
x ray machine: {aka: [xray machine], is: [medical equipment], in: {ward: 3}}
mri scanner: {aka: [ct scanner], is: [medical equipment], in: {ward: 3}}
dental chair: {is: [chair, medical equipment], in: {ward: 3}}
defibrillator: {aka: [aed], is: [medical equipment]}
first aid kit: {aka: [first aid box]}
pill bottle: {aka: [medicine, medication, pill], is: [bottle], in: {ward: 1}}

# Shop, warehouse and workshop
checkout counter: {aka: [checkout], is: [counter], in: {shop: 5}}
cash register: {aka: [till, register], in: {shop: 4}}
store shelf: {aka: [supermarket shelf, product shelf], is: [shelf], in: {shop: 3}}
shopping cart: {aka: [shopping trolley], is: [cart], in: {shop: 3}}
shopping basket: {is: [basket], in: {shop: 2}}
mannequin: {in: {shop: 3}}
atm: {aka: [cash machine, cashpoint], in: {lobby: 2}}
kiosk: {aka: [ticket machine], in: {lobby: 2}}
cart: {aka: [trolley]}
hand truck: {aka: [dolly, sack truck], is: [cart], in: {warehouse: 2}}
pallet: {in: {warehouse: 3}}
pallet rack: {aka: [warehouse rack, storage rack, racking], is: [rack, shelf], in: {warehouse: 4}}
pallet jack: {aka: [pallet truck], in: {warehouse: 4}}
forklift: {aka: [forklift truck], is: [vehicle], in: {warehouse: 5}}
conveyor belt: {aka: [conveyor], in: {warehouse: 4}}
barrel: {aka: [oil drum, keg], is: [container], in: {warehouse: 2}}
sack: {is: [bag], in: {warehouse: 1}}
traffic cone: {aka: [cone, safety cone]}
barrier: {or: [bollard, stanchion, fence]}
dumpster: {aka: [wheelie bin], is: [trash can]}
ladder: {aka: [stepladder], in: {storage room: 1, garage: 1}}
toolbox: {aka: [tool chest, tool kit], is: [box], in: {workshop: 2, garage: 2}}
power drill: {aka: [drill], is: [tool], in: {workshop: 2}}
hammer: {is: [tool], in: {workshop: 1}}
screwdriver: {is: [tool], in: {workshop: 1}}
wrench: {aka: [spanner], is: [tool], in: {workshop: 1}}
saw: {aka: [table saw], is: [tool], in: {workshop: 2}}
lathe: {aka: [milling machine], is: [tool], in: {workshop: 4}}
shovel: {aka: [spade], is: [tool], in: {garage: 1}}
paint can: {aka: [paint tin], in: {garage: 1}}
tire: {aka: [tyre, wheel], in: {garage: 2}}
lawn mower: {aka: [mower], in: {garage: 3}}
watering can: {in: {balcony: 1}}
hose: {}
