# What people need, and what meets it. The wordings have the format of grammar.yaml.
#   when: a state of the speaker's            to: what a person wants to do, after "I need to", "somewhere to", ...
#   some: goods that stand for it, as in "get me a drink"           things: objects or rooms, the best first
#   about: words that hint at it in any form and order, after "somewhere to", "the thing that", "the room where", ...

drink:
  when: thirsty | parched | dehydrated | (throat|mouth) is [so|really|very] dry | dying of thirst
  to: "[have|get|grab] [a] drink | drinking | hydrate | quench | (get|have|drink) [some] water | (fill|refill) [up] (my|a|the|this) [water] (bottle|glass|cup)"
  some: "[cold|cool|soft] (drink|drinks|beverage|refreshment) | [cold] water | (glass|drink|cup|sip) of water"
  about: thirst quench sip refreshment
  things: [drink, water cooler, fridge, vending machine, kitchen sink, kitchen, cafeteria, sink]
chill:
  to: (keep|keeps|keeping) [the|my|our|this|these] [food|things|stuff|drinks|milk|it|groceries] (cold|cool|fresh|chilled) | chill (the|this|my|some) | refrigerate | (put away|store|unpack) (the|my|these) (groceries|leftovers|milk) | (keep|keeps) the milk | (milk|food|[cold] drinks) (is|are) (kept|stored) | cold (food|drinks) | (get|grab|find) (a|something) cold
  some: ice
  about: cold cool chill chilled refrigerate frozen freeze perishables leftovers dairy groceries butter cheese yoghurt yogurt milk juice beer soda ice spoil icy
  things: [fridge, freezer, cooler, kitchen]
eat:
  when: hungry | starving | starved | peckish | famished | (stomach|tummy) is (rumbling|growling) | the munchies
  to: eat | snack | nibble | munch | (have|get|grab) a (bite|snack)
  some: snack | snacks | food | bite [to eat]
  about: hunger snack nibble munch
  things: [food, fridge, vending machine, pantry, kitchen, cafeteria]
dine:
  to: dine | (have|eat|serve|eats|for) [my|our|a] (breakfast|lunch|dinner|supper|meal|meals) | (set|lay) the table | (we|people) eat | sit down (to|for) (breakfast|lunch|dinner|supper)
  about: dine dinner supper meal served eat eaten
  things: [dining table, dining room, cafeteria, kitchen table, kitchen]
coffee:
  when: (need|needs) caffeine | (not|barely|hardly) (stay|keep my eyes) (awake|open)
  to: (make|makes|making|brew|brews|get|have|grab|drink) [myself|me] [a|an|some] [cup of] (coffee|espresso|latte|cappuccino)
  some: "[cup of] (coffee|espresso|latte|cappuccino) | caffeine | coffee break"
  about: coffee caffeine espresso cappuccino brew americano mocha
  things: [coffee machine, kettle, vending machine, kitchen, cafeteria]
tea:
  to: (make|makes|making|brew|get|have|drink) [myself|me] [a|some] [cup of] (tea|cuppa) | (boil|boils|boiling) [some|the] water
  some: "[cup of] tea | cuppa | hot (drink|water)"
  about: tea cuppa brew
  things: [kettle, teapot, coffee machine, stove, kitchen]
cook:
  to: cook | cooks | cooking | cooked | fry | (heat|heats) [up] [a|the|some] (pan|pot|saucepan|pots|pans) | (make|prepare|start|fix) [some|a|the|my|our] (breakfast|lunch|dinner|supper|food|meal|meals|pasta|soup) | boil (an egg|eggs|pasta)
  about: cook fry fried boil simmer saute stir pan pot saucepan pasta sauce soup egg omelette pancake prepare meal dinner made burner chef
  things: [stove, oven, kitchen, microwave]
bake:
  to: bake | bakes | baking | roast
  about: bake roast cake pizza pie cookie biscuit casserole lasagne muffin
  things: [oven, stove, kitchen]
reheat:
  to: reheat | reheats | defrost | (heat|heats|heating|warm|warms) [up] [my|the|some|this|these] (food|leftovers|lunch|dinner|soup|meal|plate|milk|pizza)
  about: reheat defrost
  things: [microwave, stove, oven, kitchen]
toast:
  to: (make|makes) [some] toast | toast | toasts
  things: [toaster, kitchen]
wash dishes:
  to: (wash|washes|washing|do|clean|cleans|rinse) [up] [the|my|these|this|some|a] [dirty] (dishes|plates|plate|cup|mug|washing up) | wash up
  about: dishes plates cutlery rinse dirty
  things: [kitchen sink, dishwasher, sink, kitchen]
wash hands:
  when: (hands|fingers) are [so|really|all|very] (dirty|sticky|filthy|greasy|muddy)
  to: (wash|washes|washing|rinse|clean) [my|your|our|their|the] (hands|face) | (brush|brushes|clean) [my|your|our|their] teeth | freshen up | shave
  about: wash hand finger rinse soap scrub water tap faucet teeth splash running
  things: [bathroom sink, sink, soap dispenser, bathroom]
bathe:
  when: sweaty | (am|feel) (filthy|dirty|grubby)
  to: (take|have|run) a [quick|hot|long|cold] (shower|bath) | shower | bathe | soak | wash (myself|my hair) | get (clean|cleaned up) | rinse off
  about: bathe bath shower showering wash shampoo hair sweat mud muddy soak toe rinse
  things: [shower, bathtub, bathroom]
dry off:
  when: (hands|hair) (is|are) [all] wet | (soaked|drenched) | (dripping|soaking) wet
  to: dry (off|myself|[my|your] (hands|face|hair))
  about: dry dried wet wipe
  things: [towel, hand dryer, paper towel, hair dryer, bathroom]
relieve:
  when: nature calls | nature is calling | bursting | (going|about) to (be sick|throw up) | nauseous
  to: pee | wee | poo | poop | urinate | relieve (myself|yourself) | take a leak | spend a penny | throw up
  about: flush relieve pee nature bladder
  things: [toilet, bathroom]
sleep:
  when: sleepy | drowsy | tired | exhausted | knackered | shattered | worn out | bedtime | bed time | time for bed
  to: sleep | sleeps | sleeping | nap | lie down | lay down | (take|have) a [quick|little] (nap|lie down) | get some (sleep|rest) | hit the (hay|sack) | call it a (day|night)
  some: nap | sleep | lie down
  about: sleep slept asleep winks nap napping snooze doze dream slumber night bed bedtime lie crash pillow duvet mattress shut
  things: [bed, sofa, bedroom, armchair]
sit:
  when: (feet|legs|knees|back) (hurt|hurts|ache|aches|(is|are) (killing me|sore|tired|aching)) | dizzy | (standing|on my feet) all day
  to: sit | sitting | (take|have) a (seat|break|rest|load off) | rest | relax | unwind | put my feet up | get off my feet
  some: rest | break | sit down
  about: sit flop sat seat seated perch rest leg feet relax lounge unwind recline gather entertain hang
  things: [seat, living room, bed]
charge:
  when: >
    (phone|battery|laptop|tablet|mobile) [battery] (is|has|just) [almost|nearly|about to|running|getting|going|really|very]
    (dying|dead|died|die|flat|low|empty|out|run out) | (low|out) (on|of) (battery|charge) | (phone|laptop|tablet) needs (charging|a charge)
  to: charge | charges | charging | recharge | plug (in|my|this|it|the)
  about: charge recharge battery power electricity
  things: [charger, power outlet, power strip, desk]
warm up:
  when: (am|are|feel|feeling|getting|is) [so|really|very|a bit|a little|too] (cold|chilly|freezing) | shivering
  to: warm (up|myself) | (get|keep|stay) warm
  about: warm warmth heat heating
  things: [heater, fireplace, thermostat, blanket]
cool down:
  when: (am|are|feel|feeling|getting|is) [so|really|very|a bit|a little|too] (hot|boiling|sweltering) | too warm
  to: cool [me|us|myself] (down|off)
  about: cool breeze blow
  things: [air conditioner, fan, window, thermostat]
air:
  when: stuffy | airless
  to: (get|let in) [some] [fresh] air | (see|check) (if|whether) it is (raining|snowing|sunny) | (look|see) outside | check the weather | (see|enjoy) the view
  some: "[fresh] air"
  about: outside outdoors garden view street daylight weather sunlight sky air
  things: [window, balcony, garden]
light:
  when: (is|getting) [so|too|really|very] dark
  to: (get|have) (some|more) light
  some: more light
  about: light brighten illuminate dark darkness glow
  things: [light switch, lamp]
discard:
  when: (have|got) [some] (trash|rubbish|garbage)
  to: >
    (throw|toss|chuck|throwing) [this|these|it|that|something|things|stuff] (away|out) |
    (throw|toss|chuck|put) [this|these|the|my|some] (trash|rubbish|garbage|wrapper|waste) | dispose | discard | get rid of |
    bin (this|it) | (put|throw|toss) (this|these) [banana|orange] (peel|peelings|wrapper|tissue|scraps) |
    (trash|rubbish|garbage) goes
  about: trash rubbish garbage waste litter junk refuse wrapper scraps peel core tissue throw thrown toss chuck dump dispose disposal discard rid
  things: [trash can, dumpster]
recycle:
  when: to recycle
  to: recycle
  about: recycle recyclables
  things: [recycling bin, trash can]
launder:
  when: (clothes|shirt|socks|towels) (is|are) [all] (dirty|filthy|stained) | dirty (clothes|laundry) | out of clean (clothes|socks)
  to: (do|doing) [the|my|some] (laundry|washing) | (wash|washes|washing|clean|cleans) [my|the|these|some|our|your] [dirty] (clothes|laundry|shirt|socks|sheets|towels)
  about: laundry launder
  things: [washing machine, laundry room, laundry basket]
dry clothes:
  when: (clothes|laundry) (is|are) [still] (wet|damp)
  to: (dry|dries|drying) [my|the|these|some] (clothes|laundry|washing)
  things: [tumble dryer, drying rack, laundry room]
iron:
  when: (shirt|clothes|dress) (is|are) (wrinkled|creased)
  to: iron
  things: [ironing board, clothes iron, laundry room]
dress:
  to: get (dressed|changed) | change [my] (clothes|outfit) | (keep|keeps|store|put away|hang|hang up) [my|the|your|our] (clothes|shirts) | wear | [clean] clothes (are kept|go|hang|live)
  about: clothes clothing shirt suit dress dressed outfit wear jumper sweater trousers garment hang hung hanger
  things: [wardrobe, dresser, clothes rack, bedroom]
hang coat:
  to: (hang|leave|put) [up] (my|a|the|this|your) (coat|jacket|hat)
  about: coat jacket
  things: [coat rack, wardrobe, entrance]
store shoes:
  to: (put|leave|store|keep|take off) [away] (my|the|these|your) (shoes|boots)
  about: shoes boots
  things: [shoe rack, entrance]
see oneself:
  to: (see|look at|check) (myself|yourself|my (hair|face|reflection|outfit|makeup)|how i look) | (do|fix|put on) my (hair|makeup)
  about: reflection makeup
  things: [mirror, dressing table, bathroom]
watch:
  when: bored
  to: (watch|watching|catch|see) [a|an|the|some|my] (movie|movies|film|films|show|shows|news|game|match|series|football|netflix|something|episode) | watch (on|;)
  about: watch movie film news programme program series episode cartoon football match stream channel broadcast tv
  things: [television, projector, living room]
listen:
  to: (listen to|hear|put on|plays) [some|the|a] (music|song|songs|record|podcast)
  some: music
  about: listen music song sound audio podcast playlist
  things: [stereo, loudspeaker, radio, record player]
make music:
  to: (play|make|practice|practise) [some|a|my] (music|tune|song|scales)
  about: strum chord strings instrument tune play
  things: [instrument]
read:
  to: read | reading | (keep|keeps|store|put|return) [my|the|these|this|our] (books|book) | books are [kept]
  about: read book novel
  things: [book, bookshelf, magazine, library]
work:
  when: (have|got) (work|homework) to do | have a deadline
  to: work | working | study | write | (do|get|finish) [some|my] (work|homework|paperwork)
  about: work paperwork homework study write laptop concentrate
  things: [desk, office, table]
use computer:
  to: (check|send|answer|read|write) [my|an|some] (email|emails) | (browse|surf) | (get|go) online
  things: [computer, desk, office]
print:
  to: print | prints | printing | (pick up|get|collect) my (printout|printouts)
  about: print printout
  things: [printer]
copy:
  to: photocopy | (make|makes) [a|some] (copy|copies) | (copy|scan) (this|these|a|some|my)
  things: [photocopier, scanner, printer]
shred:
  to: shred | shreds
  about: shred
  things: [paper shredder]
meet:
  when: (have|late for) (a|my|the) meeting
  to: "[hold|have] (a|our) meeting | have meetings | give a presentation"
  things: [meeting room, conference table]
sketch:
  to: brainstorm | (draw|sketch) [a|some|out] (diagram|ideas|idea)
  about: brainstorm diagram sketch marker jot
  things: [whiteboard, flip chart, blackboard]
call:
  to: make a [phone] call | (call|phone|ring) someone
  things: [phone, phone booth]
tell time:
  to: (check|see|know|tell|tells|shows) the time | (see|know) what time
  about: time hour late tick
  things: [clock]
exercise:
  to: exercise | work out | workout | train | get (fit|some exercise) | do [some] (cardio|exercise|yoga) | lift [some] weights | (go for|have) a (run|jog)
  some: exercise | workout
  about: exercise workout cardio
  things: [exercise equipment, gym, yoga mat]
weigh:
  to: weigh | check my weight
  about: weigh
  things: [weighing scale]
first aid:
  when: bleeding | (cut|burned|burnt|hurt) (my|myself) | injured | (have|got) a [bad|terrible] headache
  to: (bandage|treat|dress) (a|my|this) (cut|wound|burn)
  some: bandage | plaster | band aid
  about: wound bandage medicine injury
  things: [first aid kit, medicine cabinet, pill bottle]
put out fire:
  to: put out (a|the|this) fire | (puts|putting) out fires
  about: fire flame blaze douse extinguish
  things: [fire extinguisher, fire blanket]
clean floor:
  when: spilled | spilt
  to: (clean|sweep|mop|vacuum) [up] (the|this|a) (floor|mess|spill|carpet) | sweep | mop
  things: [mop, broom, vacuum cleaner, paper towel]
keep off rain:
  to: (keep|stay) [me|us] dry
  about: rain rainy drizzle downpour
  things: [umbrella]
check date:
  about: date appointment month
  things: [calendar]
mix:
  about: dough batter knead whip whisk mix
  things: [stand mixer, blender, kitchen]
water plants:
  to: water (the|my) (plants|plant|flowers) | (needs|need) (water|watering)
  about: plant grow leaves leafy green photosynthesis
  things: [plant, watering can]
answer door:
  to: leave the (house|building|flat|apartment|office) | (go|head|get) (out|outside) | let (them|someone|the guests) in | greet
  things: [front door, entrance, lobby]
pay:
  to: pay | check out
  things: [checkout counter, cash register, reception desk]
get cash:
  to: (get|withdraw) [some] (cash|money)
  some: cash
  things: [atm]
check in:
  to: (check|sign) in | ask for (help|directions)
  things: [reception desk, lobby]
soothe baby:
  to: put the baby (down|to bed|to sleep) | baby sleeps
  things: [crib, nursery]
