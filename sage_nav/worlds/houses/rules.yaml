# What a generated house holds. rules.py says what each key means.
paints:
  red: [200, 28, 32]
  blue: [36, 84, 205]
  green: [44, 150, 62]
  yellow: [240, 208, 40]
  purple: [128, 54, 178]
  black: [30, 30, 33]
  white: [244, 244, 242]

kinds:
  armchair: {models: [armchair2, winchesterArmchair], painted: true}
  ball: {models: [basketball], color: orange}
  bed: {models: [bed1, bed2, bed3], painted: true}
  bottle: {models: [yogurtBottle]}
  bread: {models: [bread]}
  briefcase: {models: [briefcase]}
  cactus: {models: [cactus]}
  calendar: {models: [kalender]}
  chair: {models: [plasticChair, chair, osakaChair], painted: true}
  clock: {models: [cuckooClock], color: brown, elevation_m: 1.3}
  coffee machine: {models: [coffeeBrewer]}
  coffee table: {models: [table], size_m: [1.05, 0.55, 0.42]}
  desk: {models: [lbDesk], size_m: [1.4, 0.7, 0.73]}
  desk lamp: {models: [desklamp]}
  dining table: {models: [table], size_m: [1.6, 0.9, 0.74]}
  fan: {models: [tableFan]}
  fire extinguisher: {models: [fireExtinguisher], color: red}
  flowers: {models: [orchids]}
  fridge: {models: [refrigerator, largeFridge], size_m: [0.85, 0.75, 1.8]}
  guitar: {models: [electricGuitar]}
  kitchen cabinet: {models: [lowerCabinet, drawersCabinet]}
  loudspeaker: {models: [speaker3], color: black}
  milk carton: {models: [tetrapak]}
  mug: {models: [caffe_final], color: white}
  nightstand: {models: [bedsideTable2]}
  oven: {models: [highCabinet]}
  plant: {models: [plant, decorativePlant]}
  radiator: {models: [radiator3], color: white}
  range hood: {models: [rangeHood], elevation_m: 1.6}
  rocking horse: {models: [caballito]}
  shelf: {models: [shelves, verticalShelves]}
  shower: {models: [shower], elevation_m: 1.0}
  sink: {models: [sinkCabinet]}
  sofa: {models: [sofa2, couch, winchesterSofa], painted: true}
  stand mixer: {models: [kitchenaid]}
  stool: {models: [stool2], painted: true}
  stove: {models: [mano_cooktop]}
  table: {models: [oakTable], size_m: [0.9, 0.9, 0.74], color: brown}
  teddy bear: {models: [teddyBear], color: brown}
  television: {models: [led_tv], size_m: [1.05, 0.2, 0.68], color: black}
  toilet: {models: [toiletsUnit], color: white}
  towel: {models: [towel3], painted: true, elevation_m: 0.95}
  trash can: {models: [dustbin], painted: true, size_m: [0.3, 0.3, 0.45]}
  tv stand: {models: [bedsideTable2], size_m: [1.3, 0.42, 0.48]}
  umbrella: {models: [umbrellaFolded], color: blue}
  wardrobe: {models: [wardrobeWithSlidingDoors], size_m: [1.5, 0.6, 2.1]}
  washbasin: {models: [washbasin, modernVanity], color: white}
  whiteboard: {models: [whiteBoard], color: white}

rooms:
  living room:
    counts: [1]
    area_m2: 24
    narrowest_m: 3.7
    floors: [planks, carpet]
    furniture:
      - kind: sofa
        required: true
        front: [{kind: coffee table, gap_m: 0.4, top: [{kind: mug}, {kind: cactus, chance: 0.5}]}]
      - kind: tv stand
        facing: sofa
        top: [{kind: television}]
        right: [{kind: loudspeaker, gap_m: 0.1, chance: 0.5}]
      - {kind: armchair}
      - {kind: plant, at: corner}
      - {kind: shelf, chance: 0.7}
      - {kind: guitar, chance: 0.4}
      - {kind: clock, chance: 0.6}
      - {kind: radiator, chance: 0.4}

  kitchen:
    counts: [1]
    area_m2: 16
    narrowest_m: 3.2
    floors: [tiles]
    furniture:
      - kind: sink
        required: true
        at: corner
        left: [{kind: kitchen cabinet, top: [{kind: coffee machine}]}]
        right:
          - {kind: kitchen cabinet, top: [{kind: stand mixer, chance: 0.6}, {kind: milk carton}]}
          - {kind: kitchen cabinet, top: [{kind: stove}], above: [{kind: range hood}]}
      - {kind: fridge, required: true, at: corner, right: [{kind: oven, gap_m: 0.02, chance: 0.5}]}
      - kind: table
        required: true
        top: [{kind: bread}, {kind: bottle, chance: 0.5}]
        front: [{kind: chair, gap_m: 0.02}]
      - {kind: trash can}
      - {kind: stool, chance: 0.3}

  bedroom:
    counts: [1, 1, 2]
    area_m2: 15
    narrowest_m: 3.2
    private: true
    floors: [planks, carpet]
    furniture:
      - kind: bed
        required: true
        left: [{kind: nightstand, gap_m: 0.05, top: [{kind: desk lamp}]}]
        top: [{kind: teddy bear, chance: 0.5}]
      - {kind: wardrobe, at: corner}
      - {kind: chair, chance: 0.7}
      - {kind: armchair, chance: 0.3}
      - {kind: rocking horse, chance: 0.25}
      - {kind: ball, chance: 0.3}
      - {kind: plant, at: corner, chance: 0.3}

  bathroom:
    counts: [1]
    area_m2: 7.5
    narrowest_m: 2.0
    private: true
    floors: [tiles]
    furniture:
      - {kind: shower, chance: 0.8}
      - {kind: toilet, required: true}
      - {kind: washbasin, required: true}
      - {kind: towel}
      - {kind: trash can, chance: 0.6}

  office:
    counts: [0, 1, 1, 1]
    area_m2: 11
    narrowest_m: 2.6
    private: true
    floors: [planks, carpet]
    furniture:
      - kind: desk
        required: true
        top: [{kind: desk lamp}, {kind: calendar, chance: 0.6}, {kind: mug}, {kind: fan, chance: 0.4}]
        front: [{kind: chair, gap_m: 0.05}]
      - {kind: shelf, at: corner}
      - {kind: whiteboard, chance: 0.6}
      - {kind: trash can}
      - {kind: briefcase, chance: 0.4}
      - {kind: plant, at: corner, chance: 0.5}

  dining room:
    counts: [0, 1]
    area_m2: 16
    narrowest_m: 3.6
    floors: [planks, tiles]
    furniture:
      - kind: dining table
        required: true
        at: middle
        top: [{kind: flowers}, {kind: bottle, chance: 0.5}]
        front: [{kind: chair}, {kind: chair}]
        back: [{kind: chair}, {kind: chair}]
      - {kind: shelf, at: corner, chance: 0.6}
      - {kind: plant, at: corner, chance: 0.6}
      - {kind: radiator, chance: 0.4}

  hallway:
    counts: [0, 1, 1]
    area_m2: 8
    narrowest_m: 1.3
    floors: [planks, tiles]
    furniture:
      - {kind: umbrella, at: corner, chance: 0.6}
      - {kind: fire extinguisher, at: corner, chance: 0.6}
