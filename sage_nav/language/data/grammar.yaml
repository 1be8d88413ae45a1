# The wordings that the built-in parser knows. Words are lower case, with "n't" spelt out as "not".
# "|" separates alternatives, (...) groups, [...] is optional, "#" is a number and ";" ends a sentence.
# The longest wording wins. A table gives each of its wordings a meaning.

# --- Words that carry nothing
filler: >
  please | pls | plz | kindly | thanks | thank you | cheers | [hey|hi|hello|dear] (robot|buddy|mate|sage) | hey | hi |
  hello | ok | okay | alright | all right | well | so | oh | ah | sorry | excuse me | listen |
  just | maybe | perhaps | really | simply | [right] now | right away | straight away | at once | immediately | asap |
  [real] quick | quickly | fast | hurry [up] | carefully | safely | gently | directly | exactly | slightly | completely |
  somewhere | all the way | a [little] bit | a little | again | too | also | as well | for (me|us) | with (me|us) |
  over (there|here) | you know | good (morning|afternoon|evening|night) | as (fast|quickly|soon) as (possible|you can) |
  if (possible|you can|you could|you would|you will|you please|you do not mind|that is ok|that is okay) |
  if it is not too much trouble | (when|whenever|if) you (can|are ready|(get|have) a (chance|moment|minute|second|sec)) |
  (when|once) you (get|are) there | (would|will|could|can) you ; | do me a (favor|favour) | be a dear | yes | yeah |
  like , | further | farther
request: >
  (can|could|would|will|may|might) (you|u|we) [mind|be able to|possibly|like to|be so kind as to|be kind enough to] |
  do you (mind|think you (can|could)) | you (should|must|can|could|may|need to|have to|had better) | let us |
  i [really] (want|need|would like|would love) (you to|to) | i am (asking you|trying) to | (we|i) (need|have) to | i wanna |
  i (was wondering|wonder) (if|whether) you (could|would|can) | it would be (great|nice|good) if you [could|would] |
  i would appreciate it if you [could|would] | why (do not you|not) | (how|what) about | [it is] time to | try (to|and) |
  do not forget to | (remember|make sure|be sure) (to|you) | your (task|job|mission|goal) is to | help me [to] |
  go (ahead|on) and | (begin|start) by | is it possible [for you] to | (will|would) not you
then: >
  then | after (that|this|which) | afterwards | next , | finally | lastly | followed by | from there |
  (when|once|after) (you are done|that is done|done)
and: "and | but | first | first of all | , | plus"
correction: >
  [no ,|no] (i mean|i meant|make that|scratch that|or rather|on second (thought|thoughts)|change of plan) | no [wait] |
  wait [,] no | actually | never mind | nevermind | (forget|cancel) (it|that) | cancel
instead: instead

# --- Verbs
verb:
  go: >
    go | got | goto | walk | move | drive | head | navigate | [begin|start|keep] (going|walking|moving|driving|heading) |
    navigating |
    travel | proceed | run | roll | come | coming | pop | nip | hop | swing | scoot | wander | stroll | hurry | rush | dash |
    step | advance | continue | return | relocate | report | veer | bear | cross over | set off | maneuver | manoeuvre |
    (make|find|work|maneuver) your way | (take|lead|guide|escort|walk|drive) (me|us) | (take|get|bring) yourself |
    (show|lead) [me|us] the way | (position|place|park) yourself | meet (me|us) | stand | park | end up | finish
  reach: >
    [re] approach | approaching | reach | visit | visiting | enter | entering | face | facing |
    look (up|down) to (face|find) | get [back|over|up] (to|into) |
    get (close|closer|next) to | arrive (at|in) | (stop|drop) by | (your|the) (goal|destination|target) is |
    (destination|next stop|goal|target) , | off to | i (need|want) you (in|at|by) | you are (needed|wanted) (in|at)
  find: >
    find | finding | locate | (look|search|hunt) [around] for | [i am] (looking|searching) for | seek [out] | show (me|us) | track down
  search: search
  carry: bring | bringing | fetch | fetching | carry | carrying | deliver | transport | retrieve | (get|grab) (me|us)
  take: take | taking | get | grab | pick [up] | collect | remove | grasp
  put: put | place | drop [off] | leave | set [down] | hang | throw | store
  act: >
    (turn|switch|shut|power) (on|off|up|down) | switch | open | close | shut | lock | unlock | clean [up] | dust | wipe [down] |
    wash | water | tidy [up] | vacuum | empty | fill | refill | fix | repair | check [on|out] | start | give | see | inspect | examine | press |
    (look|take a look|have a look) [up|down] (at|in|inside|into|to|towards) | watch | use | touch | push | pull | plug in |
    unplug | read | polish | (sit|lie) [down] (on|in|at) | adjust | straighten | photograph | release | hold | play | scan
  turn: turn | turning | rotate | spin | pivot | (make|making|take|hang|do) (a|another) [sharp|slight|hard]
  follow: follow | following | come with me
  wait: wait | stay | remain | pause | hold on
  stop: stop | halt
# A verb after one of these is not an order: "I will go", "did you go", "how to get to".
not_an_order: >
  i | we | he | she | they | you | who | will | would | shall | should | can | could | may | might | must | did | do | does |
  am | is | are | was | were | to | not | never | no | nobody | say | says | said | means | mean | word | often | always |
  usually | sometimes | people
# A sentence that starts like this asks for an answer.
question: >
  what | where | why | who | when (did|do|does|will|is|was) | how | which | did | does | do (you|i|we) | is | are | was | were |
  (have|has) (you|i|we) | (should|shall|can|could|may) i | tell (me|us) | explain | (check|see|ask) (if|whether) | imagine |
  pretend | suppose | translate | spell | say | repeat | remind
there_is: there (is|are|should be|will be) | you (will|should|can) (find|see|notice) | you see
it_is: (it|they|that) (is|are|should be|will be|must be|might be) | you (can|will) find (it|them) | i (left|put|saw) (it|them)
small_talk: >
  bye | goodbye | nope | help | dance | sing | jump | sit | sleep | smile | wave | speak | talk | test | testing | nothing |
  nowhere | good | great | nice | cool | fine | sure | wow | love | hate | weather | status | reboot | restart | shutdown |
  went | came | likes | like | looks | needs | thirsty | hungry | tired | broke | fell

# --- Motion
goal: >
  [on] [over|up|down|back|out|across|round|around|off|along|through|right] (to|toward|towards|into|onto|2|ot|too) [face|reach] |
  [on|over|up] (in|inside|at|by|for|near|nearby|beside|alongside|outside|(next|close|closer|near|nearer|adjacent) to) | on |
  [to|right] in front of | in the direction of | facing | (until|till) you (reach|get to|see|are at|arrive at|come to|face) |
  (until|till|so [that]) you are [standing] (in front of|facing|next to|near|in|at)
particle: over | on | up | down | along | around | round | about | out | off | across | yourself | of | by | for | almost | turn
direction:
  forward: (forward|forwards|ahead|straight|onward|onwards) [ahead|on|forward]
  backward: backward | backwards | back | in reverse
  left: "[to|towards|toward] [the|your] left | counterclockwise | anticlockwise | (counter|anti) clockwise"
  right: "[to|towards|toward] [the|your] right | clockwise"
reverse: back (up|off|away) | reverse
about_turn: >
  [back|all [the] way] (around|round) | about | back | u turn | half turn
home: "[back] home | [back] to [your] (home|base) [position] | [back] to (the start|where you (started|began))"
here: "[over|back] here | [back|over] to (me|us)"
metres:
  1.0: m | meter | meters | metre | metres
  0.01: cm | centimeter | centimeters | centimetre | centimetres
  0.001: mm | millimeter | millimeters | millimetre | millimetres
  0.3048: ft | foot | feet
  0.0254: inch | inches
  0.9144: yard | yards
  0.25: step | steps | pace | paces
degrees:
  1.0: degree | degrees | deg
  57.29577951308232: radian | radians | rad
seconds:
  1.0: s | sec | secs | second | seconds
  60.0: min | mins | minute | minutes
  3600.0: hour | hours
number:
  0.5: half [a|an] | a half
  1.5: one and a half
  1: a | an | one
  2: two | a couple [of]
  3: three | a few
  4: four
  5: five
  6: six
  7: seven
  8: eight
  9: nine
  10: ten
  15: fifteen
  20: twenty
  30: thirty
  40: forty
  45: forty five
  50: fifty
  60: sixty
  90: ninety
  180: (one|a) hundred [and] eighty | one eighty

# --- Limits on travel
negation: >
  [you] (do|must|should|shall|may|can|need|will) not [ever] | [you] [must|should] never [ever] | no need to | not [to] |
  (i|we) (do|would) not (want|need|like) [you] to | you (do not (have|need)|are not (allowed|supposed)) to |
  (i|we) would rather you did not | [you had] better not | try not to | (under|in|on) no (circumstances|case|account) |
  refrain from | i forbid you (to|from) | instead of | rather than | no
harmless: worry | rush | hurry | problem | worries | thanks | mind
constraint:
  avoid: >
    [while|by] (avoid|avoiding) [going|passing|driving] [to|through|into|near] | steer clear of | [and] away from |
    (stay|staying|keep|keeping) (out of|away from|clear of|off) | (watch out|look out) for |
    anywhere (but|except) | except [for] | (mind|beware of|skip) |
    without (entering|crossing|(going|passing|driving|walking|getting) [through|into|in|near|by|past|close to])
  via: >
    via | through | past | by way of | [by] (crossing|passing) [through|by] | (cross|pass) [through|by] |
    by (going|cutting) (through|past) | along | across | around | using
  condition: >
    [only] (if|when|once|after) | unless | whenever | until | till | before | while | as (soon|long) as | provided | in case |
    otherwise
  time: >
    (in|within|for) (#|a|an|a few|a couple of|half an|one|two|three|five|ten|fifteen|twenty|thirty)
    (second|seconds|minute|minutes|min|hour|hours|while|moment) | (at|by) (noon|midnight|# [#] [am|pm|oclock]) | tomorrow |
    tonight | later | this (afternoon|evening) | in the (morning|afternoon|evening) | next (week|time) | twice | # times |
    (at|by) (one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve) (am|pm|oclock) |
    every [#] (second|seconds|minute|minutes|hour|hours|day|morning|night) |
    on (monday|tuesday|wednesday|thursday|friday|saturday|sunday)
  speed: "[very] (slowly|slow|slower|quietly|silently) | at (half|low|walking) (speed|pace) | at # (m s|mph|kph|km h)"
  prohibition: without | off limits | out of bounds | forbidden | not allowed

# --- Places
determiner:
  definite: the | that | those | my | your | our | his | her | their | both [the] | all [of] the
  in_hand: this | these
  indefinite: a | an | any | some | either | whichever | (one|any|either) of (the|my|those|these)
part: >
  [other|far|near|opposite|front|back|left|right|short|long]
  (side|end|edge|corner|front|back|foot|head|top|bottom|middle|center|centre) of |
  (pile|stack|piece|pair|set|row|bunch|couple|group|kind|sort) of
empty_adjective: >
  nice | lovely | favorite | favourite | usual | same | other | very | pretty | beautiful | ugly | damn | good | own | only |
  colored | coloured | shaped | looking | sized | two | three | four | (l|u) shaped | wall mounted | built in |
  (king|queen) (size|sized) | (two|three|four|#) (seater|seat) | flat screen | flatscreen | single | double | main | plain |
  simple | electric | free standing | freestanding
pronoun: it | them | there | that one | this one | one
stand_in: one | ones | thing | object | item
any_room: room | rooms | area | space | zone | place | spot | house | home | apartment | building
relative: >
  (that|which) (is|are|sits|stands|lies|hangs|you can see|you see) | located | placed | positioned | situated | sitting |
  standing | lying | hanging | resting | mounted | parked | tucked | right | just | directly | over | up | down | back | found
copula: is | are | should be | will be | must be
in_region: "[over|up|down] (in|inside|within) | inside of | of | from | at"
relation:
  near: near [to] | nearby | by | close (to|by) | around | not far from | at | (at|on) the (end|foot|head|edge|side) of
  next_to: next to | beside | besides | alongside | adjacent to | against | touching | to the side of
  between: "[in] between | in the middle of two"
  "on": on | on top of | atop | upon | on the (top|corner) of | in the (middle|center|centre|corner) of
  under: under | underneath | beneath | below
  above: above | over
  inside: in | inside [of] | within
  with: with | (that|which) (has|have|contains|holds) | containing | holding | having | where [there is|there are]
  opposite: opposite [to|of|from] | across from | facing | (that|which) faces
  left_of: "[to|on|at] [the] left [hand] [side] (of|from)"
  right_of: "[to|on|at] [the] right [hand] [side] (of|from)"
  in_front_of: in front of | ahead of | infront of
  behind: behind | in back of | at the back of | beyond | just past
  far_from: "[far] away from | far from"
  nearest: "[the] (nearest|closest|nearer|closer) [to|from]"
  farthest: "[the] (farthest|furthest|farther|further) [away] [from]"
lone_relation:
  left_of: (on|to|at) (the|your|my|our) left [hand] [side] | [to the] left of (you|me|us)
  right_of: (on|to|at) (the|your|my|our) right [hand] [side] | [to the] right of (you|me|us)
  in_front_of: in front [of (you|me|us)] | [straight] ahead [of (you|me|us)]
  behind: behind (you|me|us)
  nearest: >
    [the] (nearest|closest) [to] (you|me|us) | (near|next to|close to|beside|by) (you|me|us) | nearby | nearest | closest
  farthest: "[the] (farthest|furthest) [away] [from (you|me|us|here)]"
  in_corner: (in|at) (the|a) [far|back|left|right] corner [of the room]
  against_wall: (against|along|by|on|at|near|next to) (the|a) wall
  in_center: in the (middle|center|centre) of the (room|floor)
  middle: in the (middle|center|centre)
  leftmost: (on|to|at) the far left | (farthest|furthest) [to the] left
  rightmost: (on|to|at) the far right | (farthest|furthest) [to the] right
no_relation: >
  across the room | in this room | on the (floor|ground) | (on|at) the (other|far|opposite) (side|end) [of the room] |
  on top | in (hand|your hand)
from_side:
  leftmost: (from|on) the left
  rightmost: (from|on) the right
superlative:
  nearest: nearest | closest | nearer | closer | nearby
  farthest: farthest | furthest | farther | further | far | most distant
  biggest: biggest | largest | bigger | larger | longest | longer | widest | wider
  smallest: smallest | tiniest | smaller | littlest
  tallest: tallest | taller
  shortest: shortest | shorter
  highest: highest | higher | top | topmost | upper | uppermost
  lowest: lowest | lower | bottom
  leftmost: leftmost | left [most|hand] | far left
  rightmost: rightmost | right [most|hand] | far right
  middle: middle | center | centre | central
  in_corner: corner
ordinal: {1: first | 1st, 2: second | 2nd, 3: third | 3rd, 4: fourth | 4th, 5: fifth | 5th, 6: sixth | 6th}
floor:
  up: upstairs | [on] the (floor above|upper floor|next floor)
  down: downstairs | [on] the (floor below|lower floor)
  top: "[on] [the] top floor"
  0: "[on] [the] ground (floor|level)"
numbered_floor: "[on] (floor|level) # | [on] [the] (first|second|third|fourth|fifth|sixth|1st|2nd|3rd|4th|5th|6th) (floor|level)"
# Other words that cannot be part of a name.
function_word: >
  or | nor | to | toward | towards | into | onto | for | of | from | off | out | up | down | as | because | since | than | which |
  who | whose | where | me | us | him | here | there | it | them | has | have | had | be | been | its | away | yet | ; | first |
  forward | straight | is | are | was | were | am | will | would | should | could | must | did | does | do | i | we | he | she |
  they | you | what | why | how | everything | something | anything | anywhere | everywhere | whether
