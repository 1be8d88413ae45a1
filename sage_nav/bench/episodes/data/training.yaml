# Model-written wordings for the train and val splits. wording.py says what each key holds.
# (a|b|) is a choice of a, b or nothing.

names:
  sofa: [couch]
  fridge: [refrigerator]
  television: [TV]
  tv stand: [TV stand, TV unit]
  trash can: [bin, garbage can, wastebasket]
  nightstand: [bedside table, night stand]
  coffee machine: [coffee maker]
  washbasin: [basin, wash basin]
  loudspeaker: [speaker]
  stove: [cooktop]
  wardrobe: [closet]
  cabinet: [cupboard]
  kitchen cabinet: [kitchen cupboard]
  plant: [houseplant, potted plant]
  teddy bear: [teddy]
  stand mixer: [mixer]
  range hood: [cooker hood]
  milk carton: [carton of milk]
  living room: [lounge]
  office: [study]
  hallway: [hall, corridor]

frames:
  - "{order}."
  - "{order}."
  - "{order}."
  - "(Please|Now|OK,|Right,|Next,) {order}."
  - "{order}(, please|, thanks| for me| now)."
  - "(Can|Could|Would|Will) you (please |){order}?"
  - "I (need|want|would like) you to {order}."
  - "(Robot,|Hey robot,|Hi,) (please |){order}."
  - "When you (get a chance|have a moment|are ready), {order}."
  - "(Go ahead and|Just|Be a dear and) {order}."

any: ["a", "a", "any"]
in_room: ["in {room}"]
details:
  plain: ["{noun} {room}"]
  attribute: ["{a} {noun} {room}", "{a} {noun} {room}", "{a} {noun} {room}", "{noun} {room} that {is} {a}"]
  empty: ["empty {noun} {room}", "{noun} {room} with nothing on {it}"]
  holds: ["{noun} {room} (with|that has) {a} on (it|top)"]
  largest: ["(biggest|largest|big) {noun} {room}"]
  smallest: ["(smallest|small|little) {noun} {room}"]
  tallest: ["(tallest|tall) {noun} {room}"]
  next_to: ["{noun} (next to|beside|by|near|close to) {a} {room}", "{noun} {room} that {is} (right |)next to {a}"]
  upon: ["{noun} (on|on|on top of|sitting on) {a} {room}"]
  above: ["{noun} (above|over) {a} {room}"]
  below: ["{noun} (under|below|beneath) {a} {room}"]
  nearest: ["{noun} {room} (closest to|nearest|nearest to|that {is} closest to) {a}"]
  farthest: ["{noun} {room} (farthest from|furthest from|that {is} farthest away from) {a}"]
  left_of: ["{noun} {room} (to the left of|on the left of|left of) {a} (as you face it|when facing it)"]
  right_of: ["{noun} {room} (to the right of|on the right of) {a} (as you face it|when facing it)"]
  in_front_of: ["{noun} (just |)in front of {a} {room}"]
  opposite: ["{noun} (opposite|across from|facing) {a} {room}"]
  between: ["{noun} {room} (in |)between {a} and {b}"]
  with: ["{noun} (with|that has) {a}( in it|)", "{noun} where {a} can be found"]

go:
  - "(go|walk|move|head|drive|navigate) to {target}"
  - "(go|head|roll|come) over to {target}"
  - "(take|lead|guide) me to {target}"
  - "(make|find) your way to {target}"
  - "(proceed|get|travel) to {target}"
approach:
  - "(find|approach|go and find) {target}"
  - "(go and |)(stand|wait) (by|at) {target}"
  - "(go|walk|drive) up to {target}( and stop|)"
  - "(stop|park|meet me) at {target}"
enter:
  - "(go|walk|head|move) into {target}"
  - "enter {target}"
  - "(go and wait|wait for me|meet me) in {target}"
  - "(walk|go) from here to {target}"
  - "leave this spot and (go|head) to {target}"

carry:
  - "(take|carry|bring|move) {thing} (over |)to {target}"
  - "(pick up|grab|get|fetch) {thing} and (take|bring|carry) {it} to {target}"
  - "(go to|find) {thing}, pick {it} up(,| and) then (take|bring) {it} to {target}"
carry_onto:
  - "(pick up|grab|get) {thing} and (put|leave|place|set) {it} on {target}"
carry_from:
  - "(move|take|carry|bring) the {item} from {thing} to {target}"
  - "(pick up|collect|get) the {item} from {thing} and (take|deliver|bring) it to {target}"
  - "go to {thing}, (pick up|grab) the {item}, (and|then) (take|carry) it to {target}"
deliver:
  - "(take|carry|deliver|bring) this {item} to {target}"
  - "drop this {item} off at {target}"
items: [book, letter, parcel, scarf, newspaper, phone charger, notebook, sandwich, magazine, glasses case]

scenarios:
  - reasons: ["I think I (left|dropped) my (keys|phone|wallet) there.", "I heard a noise.", "We have guests coming.",
              "I'm doing some cleaning.", "I can't find my glasses."]
    orders: ["(go and |)(check|have a look) around {target}"]
  - nouns: [fridge]
    reasons: ["I'm (thirsty|hungry|starving).", "I need to write the shopping list.", "It's so hot today."]
    orders: ["(see|check) (what's left|if there's any juice) in {target}", "get a (drink|snack) from {target}"]
    unsaid: ["go to where we keep the food cold", "find the place where the cold drinks are kept"]
  - nouns: [coffee machine]
    reasons: ["I can barely keep my eyes open.", "I need some caffeine."]
    orders: ["(switch|turn) on {target}"]
    unsaid: ["take me to where I can make an espresso"]
  - nouns: [bed]
    reasons: ["I'm (exhausted|so sleepy).", "It's time for a nap.", "It's laundry day."]
    orders: ["(make|straighten the sheets on) {target}"]
  - nouns: [sofa, armchair, chair, stool, bench]
    reasons: ["My feet hurt.", "I need to sit down for a minute.", "I'd like to read for a while."]
    orders: ["(see|check) if {target} is free"]
  - nouns: [sink, washbasin]
    reasons: ["My hands are (dirty|sticky).", "I can hear something dripping."]
    orders: ["check {target} for leaks"]
    unsaid: ["take me somewhere I can wash my hands"]
  - nouns: [trash can]
    reasons: ["Something smells bad.", "It's collection day tomorrow.", "I've finished my crisps."]
    orders: ["(empty|check) {target}"]
    unsaid: ["find somewhere to throw this wrapper away"]
  - nouns: [television]
    reasons: ["The match is about to start.", "I'm bored."]
    orders: ["(turn|switch) on {target}"]
    unsaid: ["go to where I can watch the news"]
  - nouns: [plant, cactus, flowers]
    reasons: ["It hasn't rained for weeks.", "I've been away for a few days."]
    orders: ["(water|go and check on) {target}"]
  - nouns: [lamp]
    reasons: ["It's getting dark.", "I can't see a thing."]
    orders: ["(turn|switch) on {target}"]
  - nouns: [stove, oven]
    reasons: ["I smell something burning.", "It's time to start dinner."]
    orders: ["(check on|make sure nothing was left on at) {target}"]
  - nouns: [wardrobe]
    reasons: ["I need to get changed.", "It's cold out and I need a coat."]
    orders: ["look for my jacket in {target}"]
    unsaid: ["go to where the clothes are hung up"]
  - nouns: [window]
    reasons: ["It's stuffy in here.", "It looks like rain."]
    orders: ["(open|close|check) {target}"]
  - nouns: [desk, whiteboard]
    reasons: ["I have to get some work done.", "My meeting starts in five minutes."]
    orders: ["(tidy|wipe down) {target}"]
  - nouns: [radiator, heater]
    reasons: ["I'm freezing.", "The heating bill is too high."]
    orders: ["(check|adjust) {target}"]
  - nouns: [fire extinguisher]
    reasons: ["The safety inspection is today."]
    orders: ["check the date on {target}"]
    unsaid: ["find something to put out a fire with"]
  - nouns: [kitchen]
    reasons: ["I'm hungry.", "It's nearly lunchtime."]
    orders: ["see if anyone is in {target}"]
    unsaid: ["go to the room where we cook"]
  - nouns: [bedroom]
    reasons: ["I'm going to lie down.", "It's getting late."]
    orders: ["(vacuum|tidy up) {target}"]
    unsaid: ["take me to a room where I can sleep"]
  - nouns: [bathroom]
    reasons: ["I need to freshen up.", "I think I left the tap running."]
    orders: ["(check|mop) {target}"]
    unsaid: ["go to a room where I can take a shower"]
situations: ["{reason} {request}", "{reason} {request}", "{request} {reason}"]

forward:
  - "(move|go|drive|walk) (forward|forwards|ahead|straight|straight ahead) {distance}"
  - "(move|go) {distance} (forward|straight ahead)"
  - "advance (by |){distance}"
back: ["(back up|reverse|move back|go backwards) {distance}", "move {distance} (back|backward)"]
turn: ["(turn|rotate) {side} (by |){angle}", "(turn|rotate) {angle} to (the|your) {side}", "(turn|rotate) {angle} {spin}"]
quarter_turn: ["turn {side}", "turn to (the|your) {side}", "make a {side} turn"]
about_turn: ["turn (around|round)", "face the (other|opposite) way"]
then: ["{first}(, then| and then| and) {second}", "first {first}, then {second}"]
spins: {left: "(counterclockwise|anticlockwise)", right: "clockwise"}
distances_m: {half a metre: 0.5, 50 cm: 0.5, one meter: 1, a metre: 1, 1 m: 1, 1.5 meters: 1.5, two metres: 2,
              75 centimeters: 0.75, three feet: 0.914, two steps: 0.5, four steps: 1}
angles_deg: {30 degrees: 30, 45 degrees: 45, sixty degrees: 60, 90 degrees: 90, ninety degrees: 90, 120 degrees: 120}
