# Usual [longest side on the floor plan, height] of things, in metres. They need only be right within a factor
# of two: they keep a stretch of wall from being a light switch, and a crumb from being a bed.
# A thing that is not listed may have any size.

sizes:
  - size: [0.15, 0.15]
    of: [light switch, power outlet, thermostat, smoke detector, fire alarm, security camera, candle, alarm clock,
         mug, drinking glass, wine glass, soda can, jar, salt shaker, apple, orange, sponge, toilet paper, toothbrush,
         computer mouse, mobile phone, game controller, remote control, camera, sticky note, pen, pen holder, stapler,
         hole punch, scissors, tape roll, calculator, eyeglasses, wristwatch, keys, wallet, beaker, pill bottle, spoon,
         fork, screwdriver, flashlight]
  - size: [0.25, 0.25]
    of: [door handle, intercom, exit sign, kettle, toaster, knife, plate, bowl, teapot, jug, bottle, water bottle,
         wine bottle, milk carton, cereal box, banana, bread, cake, paper towel, soap dispenser, shampoo bottle,
         hair dryer, tissue box, clothes iron, spray bottle, tablet, mouse pad, telephone, radio, headphones,
         microphone, wifi router, notebook, envelope, hat, helmet, toy car, pet bowl, kettlebell, test tube rack,
         power drill, hammer, wrench, paint can, trophy, faucet]
  - size: [0.4, 0.35]
    of: [air vent, basket, bucket, wall lamp, lantern, clock, calendar, vase, globe, blender, stand mixer, rice cooker,
         air fryer, dish rack, cooking pot, frying pan, cutting board, kitchen utensils, tray, fruit bowl, vegetables,
         pizza, toilet brush, hand dryer, weighing scale, sewing machine, robot vacuum, laptop, keyboard, projector,
         stereo, record player, game console, power strip, book, binder, paper, magazine, newspaper, handbag,
         briefcase, shoes, clothes hanger, doll, toy blocks, board game, balloon, dumbbell, ball, microscope,
         centrifuge, oscilloscope, drone, defibrillator, first aid kit, cash register, watering can, saw]
  - size: [0.55, 0.5]
    of: [fuse box, fire extinguisher, sign, stool, ottoman, side table, nightstand, safe, box, cardboard box,
         plastic crate, trash can, recycling bin, mailbox, desk lamp, cushion, pillow, cactus, flowers, microwave,
         coffee machine, towel, laundry basket, air purifier, wet floor sign, computer monitor, desktop computer,
         printer, scanner, paper shredder, loudspeaker, charging station, bag, backpack, shopping bag, suitcase, toy,
         teddy bear, litter box, cat, dartboard, exercise ball, 3d printer, patient monitor, shopping basket, sack,
         traffic cone, toolbox, tire, medicine cabinet, umbrella stand, magazine rack, violin, tennis racket, bidet]
  - size: [0.8, 0.5]
    of: [sink, range hood, doormat, bath mat, towel rack, pet bed, skateboard, aquarium, storage chest, drawer]
  - size: [0.65, 0.9]
    of: [chair, office chair, high chair, rocking chair, heater, lectern, filing cabinet, stove, oven, dishwasher,
         toilet, urinal, washing machine, tumble dryer, drinking fountain, vacuum cleaner, fan, guitar, jacket, shirt,
         umbrella, dollhouse, rocking horse, stroller, cage, dog, barrel, wheelchair, walking frame, medical cart,
         wine rack, baseball bat, lamp]
  - size: [0.5, 1.5]
    of: [floor lamp, coat rack, water cooler, water heater, grandfather clock, broom, mop, tripod, music stand, person,
         punching bag, gas cylinder, crutches, iv stand, mannequin, hand truck, shovel]
  - size: [1.0, 0.9]
    of: [armchair, deck chair, bean bag, dressing table, changing table, bathroom vanity, shoe rack, chandelier,
         ceiling fan, air conditioner, picture, map, barbecue, photocopier, playpen, exercise bike, scooter,
         shopping cart, cart, lawn mower, turnstile]
  - size: [1.3, 0.6]
    of: [coffee table, bench, pallet, synthesizer, barbell, yoga mat]
  - size: [1.5, 0.9]
    of: [radiator, desk, crib, dresser, television, fireplace, foosball table, bathtub, ironing board, drying rack,
         weight bench, bicycle, pallet jack, drum kit, blanket]
  - size: [2.0, 0.8]
    of: [table, dining table, sofa, bed, mattress, sideboard, tv stand, workbench, kitchen island, tablecloth, hammock,
         pool table, ping pong table, rowing machine, hospital bed, examination table, stretcher, lathe, motorcycle]
  - size: [0.9, 2.0]
    of: [door, fridge, freezer, vending machine, server rack, arcade machine, atm, kiosk, flip chart, easel, cat tree,
         christmas tree, ladder]
  - size: [1.0, 1.4]
    of: [poster, mirror, plant]
  - size: [1.6, 1.3]
    of: [whiteboard, blackboard, bulletin board, piano, treadmill, elliptical trainer, dental chair, dumpster]
  - size: [1.6, 2.0]
    of: [wardrobe, bookshelf, display cabinet, bunk bed, clothes rack, elevator, sliding door, window, shower,
         shower curtain, weight machine, fume hood, projector screen, room divider]
  - size: [3.0, 1.2]
    of: [conference table, reception desk, bar counter, checkout counter, lab bench, forklift, car]
  - size: [100, 0.04]
    of: [floor, wooden floor, tiled floor, carpeted floor, rug]

# These stand on the floor, so whatever lies on a counter is not one of them.
standing: [floor, wooden floor, tiled floor, carpeted floor, rug, toilet, bidet, bathtub, chair, office chair,
           armchair, rocking chair, deck chair, high chair, stool, ottoman, bench, bean bag, sofa, bed, crib, fridge,
           freezer, washing machine, dishwasher, wardrobe, dresser, nightstand, door, sliding door, elevator,
           vending machine, arcade machine, atm, fireplace, piano, pool table, foosball table, treadmill,
           exercise bike, bicycle, motorcycle, car, forklift, scooter, stroller, wheelchair, shopping cart,
           vacuum cleaner, robot vacuum, suitcase, trash can, photocopier, traffic cone, wet floor sign, person]
