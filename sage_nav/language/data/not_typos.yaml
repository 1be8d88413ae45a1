# English words that lie one slip away from a known word and must not be corrected to it: a bridge is no
# fridge. They are the words of SCOWL's American English list that spelling.corrected would otherwise change.
# Copyright 2000-2011 by Kevin Atkinson. Permission to use, copy, modify, distribute and sell these word
# lists, the associated scripts, the output created from the scripts, and its documentation for any purpose is
# hereby granted without fee, provided that the above copyright notice appears in all copies and that both
# that copyright notice and this permission notice appear in supporting documentation. Kevin Atkinson makes no
# representations about the suitability of this array for any purpose. It is provided "as is" without express
# or implied warranty.
>
  abasement abatement abler abode abort abound abridging abut accounted acme acne act actuality addressing
  adjacently admission advanced afterward afterword aground aide ailing aired airier alb alight allays
  allocated alloyed alone alter amble among amounted amp ample amplified amplifies amt anther antic antiquate
  antiqued antis apace apply apposition appreciable appreciated appreciative approached apter aquae arcane
  arcking arena aright armories arresting arrived ashing ass aster atone attesting auditoria automobiled
  automotive avid awaiting awing backboard backhands backpacked backpacker backspace backtrack backwardness
  backwoods bade baggy baker bale balk ballooned band bandana bandstand bang banging banker banned bannister
  banter bantering barbecued barbeque barbequed bard baring barred barren barrister barrow bartering based
  basemen baser bashes basic basil basing basis basked bass baste batch bate bathe bathos batter battering
  battle beach bead beading beak beaked beard bearer beat beater beautifies beautifully beaver bee beech beer
  begat begetting begun beheading beholding being belch bellow bender bending bent bestrides bethought betide
  betted bettering betting bettor bewared biases bicycled bidder bidding biddy bide bided bight biked biker
  bile billboard billeting bind bindery binging bitter blackbird blackguard blackjack bland blander blank
  blanked blanker blankest blanketed bleak bleaker bleeder blench blend blended blight blinder bling blink
  block blocs blond blonder bloom blot blotching blown blued bluer blunder blur blush boar boggy boiled bold
  bolder bole bolt bonds boom boon boor boost booth booty boring bot botch bottled bound bowel bowler bra brad
  brags brake bran brand brash brassy brats brawn bray breading breasting bred breed bridging brig brine brink
  briny brisk brittlest broad broiler broker brood brook broth brow brunch brunching brusk buckboard bucked
  budding buffed buffer bugger build bulgy bulletined bunt bureaus bureaux burger burned burst bush busy butch
  butt butter bypassing byproduct cabled cactuses cadge caged cagey caked calculate calculated calculation
  calendared camel cameo cams cancer candies candled caned canisters canoe canter cantering canton captaining
  carat carbon care carefuller caressing caret carousing carped carpel carpenter cartoon cased casements
  casseroled cast caste caterings catting cause cave caves cease celli cello censer cent centering centiliter
  centrally centrifugal centrifuged certain chafe chain chanced chancel chancing chancy changed changeling
  chant chanting chapping chapt char charge charged charier charm charmer charming charring charter charting
  chary chase chat cheat checker cheek cheeked cheeps cheer cheery chefs chewers chews chick chickened chid
  chile chili chilis chill chin chino chipping chock chocked choir choke choker choking choler chomping
  choppering choppiness chord chose christens chromed chuck chucked circulate circumstance circumstanced clack
  clan clanging clapboard clash cleaned cleanlier cleanser clearer cleat cleaver click clip clipboard cloak
  cloches clone cloned clopping clot clothe clothed clothiers clotting clove clover cloyed cluck clutch
  clutching coach coal coast coding coed coffer coherence coil coiling coked coking col cold colder collar
  collected collector combing comer comet comfortably comforted commodore commuter compacter completed
  completer completes completest comported composite comptroller compute computed concerted conch concreted
  concretely condition conditional conditioned condole confidence confining confluence conformation conjoining
  conking cons conses consoled constraining constrains contacting contagions contain contained continua
  continual continued continuing continuous continuum contoured contrails contriving controlled convergence
  convertor conveyer convoking cooing cook cooked cookery cooled cooling coop cooper cooperating cooping coot
  copied coping copper copping copter core cored coring corking corm cornea corned cornet cornier coroner
  cosier cost cough counted countered countess coupe coupled couplet cowing coyer cozier cracking crackling
  cradled cram crane crape crass crated crater cratering crave craves cray craze creak creamy create cress
  crest cresting crimsoned crinkling crock crone crooking crop cropping crotch crotchets crouch crouching
  crows crunch crunching crush crying cull curate curry currying curtail curtained curtaining cushioned
  cuticle dafter dales dally dame danced dancer dandle dart dashboard dead deaf deal debar debasement
  deception decimation decking declaration declarative declination decorating decorator decree dedications
  defection defector deferment deflector deformation dehumidified dehumidifies dejection delivered deliverer
  delivery dell demote denial denotation department dependant deport deportation deposition depressing
  depriving dept derailing derive deriving derogation desalination designation desolation despot destitution
  detaching detection deterrent detesting detonation detractor dice dicing diddle dies digestion digitalis
  digitally digressing diking dill dilly dimple dine diner ding dinging dink dinker dinned dire
  directing directional directive directory dirt dishwater dispensary dispense dispensed dispersed disperses
  displayed disputant dissection dissenter distantly distinction dither ditty diva dive divergent divide
  divided diviner diving doable docket docketing documented doers doily doles dome doming donor dons doom
  doorman dopes dopier dopy dork dose dotes doubled doublet doubly dour doves downwards downy dozes drained
  drake drank draped dray dreading dream dressed dresses dressier dressiness drier dries drily drivel
  driveling driven driver droll drolly droned droop dross drove drown drunk ducat ducking ductility duet dull
  dully dunce dunner dunning dusty dyer dying earnest earphone earthiest earthiness earthwork ease eased east
  eater eave eaves edged edger edit education eery eider eighth electrically electrician electrify electronic
  electronica electrons elevation eliding elimination elliptically embedding emery emission encounter
  endearing ending endurance enfolding entranced entrenches envelop enveloped escalated escalates escalation
  est ester estimation eta etching ether examined examiner excavator excerpt exchanging excise excused
  exercised exist exorcise exorcised expansion expertise explained exposition extensional extensive extinguish
  extinguished extracted extraction extrusion eyelashes fable faced facet facts factually fade fading faeces
  fail failing faintness fake faking fall fallow fallowed fallowing faltering fame fanny farce fares faring
  fart fate fatefully father fathering fating fatness fats faxes faxing fazes fazing fear feast feces feel
  fellow fenced fencer fending fest festering fetchingly fetich fettering fiddled fiddler fiddly fiend fife
  fifteenth fight figuring filed filet filling filly filming filth fined finer fining finis finises finking
  fins fired firing firs firth fishy fist fiver fixing flab flack flak flame flank flash flavor flavoring flay
  fleet flies fling float flock flood flooding flop flora florae flour flouring flowed flowering flowery flume
  flyer flying foal fodder foes foiling fold folded follower folly fond fonder font fool footballer footfall
  foray forbad forbidding ford fording fore foresting forewarns forewords forge forged forger forgot form
  formation fort forte forth forwarded forwarder forwardest forwardness foundering fount frack fracking framed
  framer fray fraying freed freer freeze fret friending frier fries frill fringe fro frond frost fruity fuddle
  fully fumble fumbler fumed fums fund funding furthered fused fuss futility fuze gable gage gales gall galled
  gallery gamed gamer gamest gamey gang ganging gape garaged garb gases gasket gasp gasses gated gathering
  gave gazes gazetting gear gelt gent gentle gentry gestating gestation gibe gild gill given gladiator glads
  gland glassed glassiest glassy glide glob globed gloss glove glow glower glue god golf gong goo goodby goody
  goof goop goring gorse grad grandfathered grandmother grandparent grant grass grate gravel gravy greed greet
  grilled grind groom grouching grout grown guess guided guile guilt guise gull gulley gunk gust gutting hack
  hags hairy halfway haling hallowed halo haltering halve halving hammed handing handled handler handy hangar
  hanged hanker hanks harden hardy hare hared haring harrow harry hart haste hated hater hath hating haunt
  haven haves hawing haying hazing header headphone headstones heady healer healing health heaping hear heard
  hearer hearing hearty heat heated heath heather heating heave heaves heaving heed heeded heeding hell
  heralding herd herding heroes herpes hike hinder hinging hings hint hiss hither hive hiving hoard hoarse hod
  hoes holed holier holing holler holograph holstered homed homer homey homie homies hone hooding hoof hooker
  hooky hoot hooter hooves hope hopping horde hording horsed horsey horsy hosed hospitable hospitably hounds
  housed hovel hover howl huger hugs humane humidified humidifies hummock hump hunch hundredth hung hunger
  hunk hurray hwy imagined imaging imbedding immediate impatient imposition impossible impossibly inboard
  inched incompletely incubated incubates incubation indirection indirectly inference info informational
  informative inland inn inpatient insect insecurity insider inspected inspector instalment instrumental
  instrumented insulator interning interring intro inward irony issues itches jacked jail jeans jeep jello
  joust juice juiced juicier jumped jumpier jumpy juts keel keeling keening keyboarded keyboarder khakis kill
  killing kinda kindle kingly kiss knifed known kook lace lade ladies lading ladled lager lair lakes lamer
  lamination lancing lander landslide larded larding largess largo lark larked laser lashes lass last latches
  late latex lath lathed lather lathering latte latter laudatory lauding launch launching laxer layer laying
  leading leaf leaner leas lease leathery leaved leaven leavening lectured lecturer lefter lefty lei leis
  lender lending letterbomb lettering levee lever lewd lick lids lied liens lightly liked liken liker likest
  liking limed liming limit line linger lining link listed liter lithe lither littler live lively load loafing
  loaning loathe lobe locale loci locked locket locking loco lodger lofty loge logger lonely loner longed loom
  looming loons looping loops loosing looting loots lording loser lost lounged loved lover loving lowed lull
  lunching lunge lurch lush lynch machined machinery macing maim male maneuvered manipulate manipulated
  manipulation mantes mantle mantlepiece marbled mare margarine marked market marking marrow masking mastering
  masterpiece mated mating matins matt matte mattering maul mavin maxing meal meat medal meddle medial median
  mediation medic medically medicating medicinal meditation melting mental mentoring mere mess met meta
  metabolic mete meted meteor methought meting metrication metro mettle microcode microscopic microscopy
  microwaved microwaves middies miens mighty miking mil miler milking milky milliliter mine mined miner minim
  minis mink mints minuet minus minuses minuted minuteness minuter minutest minx miser mist miter mitten mixed
  mixes moaning moans moat mode model moderating moist moll monitored mooing moon mooning moose mope moping
  mosses mossy mote motile motorbiked motorcycled mounded mountains mourning moused mouser mousey mousse
  mousses mousy moved mover movie movies mowed mowing mucus muddle mufti muftis mulch mull mulling mumps munch
  muse mussy musty muter nail nave navel naves navigable navigated navigation navigator nay neared nearly neat
  neater neatest needled needy nerd nest netter neutering newer nicer nicety niche niches niece nigh nigher
  nighest nighty nite nixes noel noes non none nook nose noshing notching noted noticed noting novice nuder
  oaten obtaining ocher odes odor officer oink omission opener operation operative opined opposition opt orate
  otter ounce outset outsider outsize overacting overawing overeating overrating overt paced packaged packed
  packs pacts pager pages paginating paid pain paining painter palace palate paled paler palled pallor palmy
  pals paltry pamper pane pant panting panty papery parch pared parenting pares parka parkour parqueted
  parquetry parred parse parsed parsing parson parted partitioned parturition pas pasta paste pasteboard
  pasting pastry pasty pate patent patenting pathos patienter patiently patois pats patted pattered pattering
  paunch pauper paused pausing pave paves pawn paws payer peace pease pedant peeking peeper pellet pendent
  pennant peopled pepped peppery peppier peppy perception perch perdition perked peroxided persona pester
  pestering petitioned petted petty phoned phoney phonograph phony photocopied photocopies photographed
  photographer photographic photography photon piazza picky pictograph pictured pieced piecework pierce pies
  piing pike piled pilot pinch pinching pined pinky pins pint piped piper pips pitched pitches pitted
  placarded placer placid plaice plaid plaint plait planed planet plank planner plantation planted plaster
  plated platen platter played pleas pleased pliant plies plotted plums pluses plushy poach pock poet point
  pointer pointing poke poker pol poled poll polo ponder pone pony pooch poop pope poppy ported porter
  portioned poser posher posit positional positron posted postponed posy potter pouch pour pout pouted powdery
  prate prayer predication preps pres pressings pressured pressurize pretended pretender preys print printed
  printing proceeded processed processes procession procreation produce production professor projected
  projectile projecting prone prong prosecution prosecutor prospector protection protector protestor provide
  provident provider psalm psst puck pullet pulp pulpy pulse punchline punchy punishing punk pure puree purge
  purified purifies purpler pursed purser pursue pushy pusses putt putted quack quarrying queer quenching
  quiet quill quirk quit race racing racked racketing radial radiant radiation radii radius rafted rage
  raiding raining raising rake raking rally ram rang ranged ranger rangy rank ranking ranter rash rasher
  raster rat ratio rawer react readying reales reallocate realm realty reaming reap reaping rear rearing
  rebind rebuilding recalling recasting receptive recession recharging rechecked recitation recline reclined
  recoiling recollect reconditioning recreating recreational recycled redemption redirection redressing reed
  reedy reentering reexamine refile refrained refrigerate refrigerated refrigeration regain regal regally
  regarding registered registrar reheat rejection released relived reloading relocated remand remanding
  remembered remission remoter remounted removed remover renal rendering rending rental renting repackage
  repaid repainting repeal repent replicate reprieve reprieved rereading rerunning researching resenting
  reserve resetting resister resisting resort resorting rest restarted restating restoring resulting resurface
  retailing retain retarding retch retching retention rethought retort retouching retrace retrain retrieval
  retrieved retriever returning reupholstered revenging revere reverie reveries reversed revisiting rewarding
  rewind reword rewriting riced riches rickets ricking riddle ride rife rile riled riling rill rime rind
  ringing roach roams roaster robing rock rocket rocketing roes roger roiling rolled rood rook rooking roomy
  root rooter roping roster rotated rote rotund route routed rover roving rowed rowel rubbished rubbishy rube
  ruing ruining rumble rung ruse rust rusting sables sades safer sager sags sake sale salmon saloon salty
  salver salves sample sand sander sanding sane sanely sanitize sanitized sash satay sate saturated sauce
  sauced saucier save saves sawing saxes saying scab scald scaled scalp scaly scam scanned scant scanter scare
  scissor scone scoop scooted scorching score scotching scout scratched scratchier scratchiness scratchy
  screeching scrip scripture scroll scrunches scrunching scuffed sculptors sculptural sculptured scurrying
  scuttling sealer sear searchingly seated secretion sectioned sects sedater seed seeing seem seen seep
  seeping seer seize seized self sell semen sent sere serer serve served setter setting settle sever sexing
  shack shade shaded shake shaken shakier shale shalt shame shamed shampooed shape shard share shared shark
  sharped shat shatter shaved shaver shawl sheaf sheen sheep sheer shell shelling shes shielding shies shift
  shill shin shine shingle shinny ship shipper shipping shire shirk shirr shirting shlepping shod shoed shone
  shoo shoon shoot shooter shore shorn shorted shorten shortlist shortness shot shout shove shoved showcased
  showed showery showier shown showy shredded shrewder shrinking shtick shunt shuttered sick sicker sided
  siding sidle sidling sift sifting sigh sight signboard signposted silk silly silo silting silts silvery
  simile simpler simplex simulated sine singe singled singly sinner sire sired sirs sises site sited siting
  situate situating situation sizer skateboarded skateboarder skater skeet sketching skewing skill skilled
  skim skimp skipper skirt skits slack slap slat slaying slays sleeking sleepiness sleepy sleet sleeting
  sleighing slewing slicing slick slide slime slimy sling slink slip slipped slippery slits slitting sliver
  sloe slopping slot slotted slouching slowed slum smack smallness smart smarted smell smelliest smiled smiley
  smirching smite smoked smoker smoky smoothing smote snark snatching sneak sneaked sneakier sneer snide
  snitch snits snivel snooper snoot snore snort snow snuck snuffed soaped soapy sock socked socking sods softy
  soles solver sometime son song soot sopping sore sorta sorter sots sower sowing sown spaced spacey spacy
  spaded spake spanned spare spate spatted spay spaying spear speck specs spectacle sped speedy spelt spend
  spewed spewing spice spied spill spine spinner spiny spiriting spit spite spitted spitting splay splinting
  splitting spoke sponged sponger spongy spoof spook spool spoor spore sport sported sportiest spotter spout
  spouted sprat spreading spreed sprightly springing sprinter sprinting spry spun sputter spyglasses squared
  squarer squire squirting stabler staffed stag stage staging staid stain staking stale staler staling stalk
  stanching stank staple stapled star starch starching stare stared staring stark starlet starlight starred
  starter startled starved stat state stated stateless stater stateroom stating stationed stationer stature
  statuses statute stave staves staving stdio steadying steak steal steed steely steep steeping stems stewing
  stews stiffed stile still sting stingiest stink stir stitch stock stocky stoke stole stomp stoned stoner
  stoney stony stood stoop stopping stored storey stork storm story straightened straighter straightest
  straightness strainer strand stranding strap stray straying strep stressing stretched stretches stretchier
  stretching stringing stripe stripped stript strived strolled strop stropping strove stuck stud studious
  studly stumbler sturdy stutter succulence sue suing suit suited sundae sundry sung sunk supported supposedly
  surer surfaced surge swallowed swashing swat swatch swattering sway swaying swearer sweat sweatier sweep
  sweeping sweet sweeter swell swelter swig swill swine swoon swopping swore swung synthesize synthesized
  syringing tabled tack tacked tacking tail tailed tailing taken taker tale talker talking tally tam tame
  taming tanking taped taper taping tared taring tasking taster tasting tattering taupe taxing teach teak teat
  teeming teen teetering tel telephoned telephonic telephony telephoto telescoped telescopic telethons
  televising teller tendering tenting tern terraced testes testis testy text texting thee theme thermoses
  thermostatic thesis thick thicket thine thirst thirstily thong thorough though thoughtless thrash threading
  threw throb throe thrown thundered thunk thus ticked ticker tide tided tidiest tied tier ties tight tike
  tilde tile tiling tilled tiller tilted timbre timed timer tine ting tinniest tinny tint titled toasted
  toastier toddy toga toil toiled toiler toking told tolerating toll tome toner toniest tony took toot topmast
  torching tore torte toted totem tots touchingly touchy tough tour tow towed towing toying trace tracking
  tract trailer trailing trained trainee transform translated translator transmute transparency transparently
  transpire transported transporter transpose trashy treading treadling treat treed tress trice trick tried
  trill tripos trolled trolly troubled trough trowel truce trucked truing tubed tuber tuck tucker tumbled
  tumbrel tune tuning turfing tush tusked twelves twill twine twink tying tyroes udder unblock unchanging
  unchecked uncleaner unclothes unclothing uncomfortable undermost undressing unfit unfolding unite unity
  unloading untie unties unto unusually upbringing upholding upholster upholsterer upholstery uploading upped
  upstanding upstarted uptight upturning urn uttermost valley vane vantage vast vegan vegetates veiling
  velvety veneering venerable ventilate ventilated ventilation venting ventral venturing verandah veritable
  vesicle vetch vetting vile vine violent violently visioning vitiating voiding vouch wack wacker wader wafer
  wafted wafting wage wager wagering waif wailing waist waited waiter waive waiving waking wales waling walked
  walled walling wallowed wandering waned wanner wanting warder ware warehoused wars washed wasted waster
  wasting waterline watery waved waver wavering waves wealthier weathered weathering weave weaves wee weer
  weigh weighting weighty weltering wench whale wheal wheat whereas wherever whiled whine whiny whisky whist
  whit whiten whiter whither whiting whole whopping wicked wicket widen widow width wife wight wilder wildest
  wile wimple wince wind wined wing wink winnow wins wintering wiped wiper wired wise wiser wisest wisher
  wishing witch wither withering withstand wits witting wizes won wonted wooded woodmen woody wooed woof
  woolen woos wordy wore workhouse workplace world worm wormy worried worrier wound wounder wreathe wresting
  wrestling wretch wright wrinkling write writhing yammer yank yarns yell yellowest yellowing yelp yest yucked
  zing zircon zits zoned
