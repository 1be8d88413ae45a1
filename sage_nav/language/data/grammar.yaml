# The wordings that the built-in parser knows. Words are lower case, with "n't" spelt out as "not".
# "|" separates alternatives, (...) groups, [...] is optional, "#" is a number and ";" ends a sentence.
# The longest wording wins. A table gives each of its wordings a meaning.

# --- Words that carry nothing
filler: >
  please | pls | plz | kindly | thanks [a lot|so much] | thank you [so much|very much] | thx | ty | cheers | ta |
  [hey|hi|hello|dear] (robot|buddy|mate|sage|bot|pal|dude|my friend) | hey | hi | yo | hello | ok | okay | alright |
  all right | well | so | oh | ah | sorry | excuse me | listen , | just | maybe | perhaps | probably | really | simply |
  basically | honestly | literally | definitely | anyway | though | [right|for] now | right away | straight away | at once |
  immediately | asap | pronto | stat | promptly | urgently | [real] quick | quickly | fast | hurry [up] | chop chop |
  on the double | carefully | safely | gently | directly | exactly | slightly | completely | roughly | approximately |
  more or less | (sort|kind) of | sorta | kinda | somewhere | all the way | a [little|tiny] bit | a little | again | too | also |
  going forward , | as well | for (me|us) | with (me|us) | over (there|here) | you know | i (think|guess|believe|suppose|reckon) |
  good (morning|afternoon|evening|night) | as (fast|quickly|soon) as (possible|you can) |
  if (possible|you can|you could|you would|you will|you please|you like|you want|you do not mind|you would not mind) |
  if you would be so kind | if (that is|it is) (ok|okay|alright|all right|possible) [with you] |
  if it is (not too much|no) trouble | if you are (free|not busy) | if i (remember|recall) [right|rightly|correctly] |
  (when|whenever|if|once) you (can|are ready|are free|(get|have) [a|the] (chance|moment|minute|second|sec|time)) |
  (when|once|after) you (get there|are there|arrive) | while you are (at it|there) | (would|will|could|can) (you|ya) ; |
  do me a (favor|favour) | be a (dear|good robot) | sorry to (bother|trouble) you | yes | yeah | yep | like , | further | farther |
  lol | (man|dude|gosh|god|boy|wow|ugh|hiya) , | before (you hit|hitting) (it|anything) | take your time | be careful | there is a good (robot|boy|girl) | right , |
  (to begin|to start) [with] , | for starters | before anything else | without (delay|further ado|fail) | at your [earliest] convenience |
  [right] this (minute|instant|second) | for (a|one) (moment|second|sec) ; | [and] be quick [about it] | (much|greatly) appreciated |
  (when|whenever|if|once|while|since) you are (up|able|not [too] busy|free|available) | (when|whenever|if) you (like|want|wish|please) |
  (when|whenever|if|once) you have got (a|the) (chance|moment|minute|second|sec|time) | if you have a spare (moment|minute) |
  (when|whenever|if) [it is] convenient | (when|whenever|if) it suits [you] | if it is (no|not a|not too much) (bother|problem) |
  if (it is|that is) not (too much to ask|a problem) | if you (would be so good|could manage it|have no objection|are up to it) |
  (help me out|lend me a hand|give me a hand|humor me|humour me|be an angel|be a (love|pal|star)) and | no matter what |
  [and] (let me know|tell me|call me|ping me|report back) (when|once|as soon as) you (are (done|there|finished)|arrive|get there) |
  [and] (hold [your] position|stay put|await [my|further] [next] (instructions|orders|command)) ; | (stop|drop) what you are doing and |
  (leave|get out of) (here|where you are) and | come on , | go right ahead and | if it is all the same to you | without dawdling , |
  [then|and] hold still ; | drop everything and | you see ,
request: >
  (can|could|would|will|may|might) (you|u|ya|we) [mind|be able to|possibly|like to|be so kind as to|be kind enough to] |
  do you (mind|think you (can|could)) | you (should|must|can|could|may|need to|have to|had better|ought to|are to|got to) |
  let us | shall we | i [really] (want|need|would like|would love|am asking|am telling) you to |
  (can|could|may) i (ask|get) you to | i (was wondering|wonder|was hoping) [if|whether] you (could|would|can|might) |
  it would (be [really] (great|nice|good|lovely|helpful)|help) if [you (could|would)] |
  i would (appreciate|love|like) it if you [could|would] | i would be (grateful|glad) if you [could|would] |
  [is there] any chance you (could|can) | why (do not you|not) | (how|what) about [you] | try (to|and) | mind |
  you (will|shall) [now] | i would (love|like) for you to | i would appreciate you |
  do not forget to | (remember|make sure|be sure) (to|you) | your (task|job|mission|goal) is to | help me [to] |
  go (ahead|on) and | (begin|start) by | (is it|would it be) possible [for you] to | see if you can |
  (have|tell|ask|get) the robot [to] | robot should | (will|would) not you | are you able to | feel free to |
  (what|all) ((i|we) (need|want|would like) you|you (need|have)) to do is [to] |
  care to | be (so|as) (kind|good) as to | be (kind|good) enough to | would you be (willing|so good as|good enough|happy) to |
  (your|the) [next|first|new|only] (task|job|mission|goal|assignment|plan|idea|aim|objective|orders|instruction|step|thing to do) (is|are) [to] |
  i (suggest|recommend|ask|request|propose|insist) [that] you | (see|ensure|see to it) that you | is there any way you (could|can) |
  i (expect|would prefer|would ask|require|instruct|order|beg|am going to need|will need|will ask|am counting on) you to |
  (can|could|may) i (trouble|bother|persuade) you to | what i (want|need|would like) is for you to | (the|this) robot (should|must|is to|needs to) |
  i (want|need|would like) the robot to | you (will need|will have|will want|might want|may want|might like|are supposed) to |
  you would better | please do
# What follows is the speaker's own doing.
desire: >
  (i|we) [really|just|still|also] (want|need|have|got|have got|would [really] (like|love)|am trying|am dying|wish) to |
  (i|we) (wanna|gotta) | gotta | (need|want) to | [it is] time (to|for) | help me [to] | let us |
  (i|we) (feel like|fancy|am in the mood (to|for)|am ready (to|for)|must|should)
wish: >
  (i|we) [really|just|still|also] (want|need|fancy|would [really] (like|love)|could [really] (use|do with|go for|murder|kill for)|feel like) |
  i am (craving|dying for|after|in the mood for) | (can|could|may) i (have|get) | [it is] time for | need | want

then: >
  then | after (that|this|which) | afterwards | afterward | next , | finally | lastly | followed by | from there |
  (when|once|after) (you are (done|finished)|that is done|done) | second , | subsequently |
  (when|once|after) (you have (done (that|so)|,)|that is (finished|over)) | following (that|which) | secondly | having done (that|so) | follow (that|this) [up] (with|by|,)
and: "and | but | first | firstly | first of all | , | plus"
order:
  before: before [you] | prior to
  after: "[only] after [you [have]] | once you [have]"
  first: but first | but before that | before that | before you do [that] | on (the|your) way [there]
correction: >
  [no ,|no] (i mean|i meant|make that|scratch that|or rather|on second (thought|thoughts)|change of plan|change of plans) |
  no [wait] | wait [,] no | actually | never mind | nevermind | cancel | oops | correction | nah | nope | (abort|undo) ; |
  (forget|cancel|ignore|disregard|belay|scrap) [about] (it|that) | (strike|skip) (it|that) (;|,) | ignore this [message] ; |
  (forget|ignore|disregard) (what i [just] said|i (said|asked) [it|that|anything]) | i did not mean (it|that) | wrong chat |
  i changed my mind | [i am|i was] [just|only] (kidding|joking) | (it|that) was [just|only] a joke | i take (it|that) back
# Before "via the hall", these corrections change the route and leave the goal.
amendment: "[no ,|no] (i mean|i meant|make that|or rather|on second (thought|thoughts)) | no [wait] | wait [,] no | actually | oops | correction"
# As a clause by itself, one of these takes back what was just said. A `pause` may also be an item of a list of orders.
hesitation: >
  ((hold on|hang on|hold up|wait up|wait wait [wait]|(oh|ah|sorry|but) [,] wait) [[for] (a|one) (moment|second|sec|minute|bit|tick)] |
  (one|just (a|one)|give me (a|one)) (moment|second|sec|minute|tick) | let me (think|check) | hold that thought) [please|robot] (,|;) |
  hold it ;
pause: (wait|pause) [[for] a (moment|second|sec|minute|bit)] [please|robot] (,|;)
stays: "[,] [just] (stay|wait|remain) there"  # after a correction, "there" is not the place that was taken back
# What one of these is said of, be it a place or a deed, is not asked for.
dismissal: never mind [about] | nevermind [about] | cancel | scratch | scrap | drop the idea of
# In a remark, "going" is an order only after one of these: "try going to the hall", but not "I hate going there".
urging: try | consider | suggest | recommend | by | and | then | off | continue | about | while | now
praise: >
  (thanks|thank you|cheers|sorry) [a lot|so much|very much] for | (good|great|nice|excellent) (job|work) [on|at|with] |
  well done [on|for]
instead: instead
# Beside one of these, a bare place is what caused the outcry: "oh no, the kettle!"
# Beside one of these, "one step behind you" says where a danger is.
alarm: (watch|look) (out|it) | careful , | be careful , | caution | danger | beware | mind (the|your)
exclamation: >
  oh (no|dear|my|god|gosh) | uh oh | oops | whoops | wow | whoa | ugh | argh | yikes | eek | yuck | ooh | aw | omg |
  (look|watch) out

# --- Verbs
verb:
  go: >
    go | got | goto | send (the robot|yourself|it) | walk | move | drive | head | navigate | [begin|start|keep|get] (going|walking|moving|driving|heading) |
    navigating | popping | proceeding | rolling | travel | proceed | run | roll | come | coming | pop | nip | hop | swing | scoot |
    wander | stroll | hurry | rush | dash | zip | zoom | race | sprint | jog | trot | trundle | mosey | amble | saunter | cruise |
    glide | shuffle | scurry | scamper | hustle | march | crawl | creep | sneak | venture | steer | nav | carry on |
    step | advance | continue | return | returning | relocate | report | veer | bear | cross over | set off | maneuver | manoeuvre |
    strafe | sidestep | (make|find|work|maneuver|wend) your way | make a beeline | make (for|towards) |
    (take|lead|guide|escort|walk|drive|direct|accompany|navigate) (me|us) | (take|get|bring|move|wheel|drive|haul) yourself |
    (show|lead) [me|us] the way | (position|place|park|station|put|plant) yourself | (meet|join) (me|us) | stand | park |
    end up | finish | (set|plot|plan|find) [a|the] (course|route|path|way) | get over | hang (out|around) | off you go |
    take a (trip|walk|stroll) | (pull|draw) up | (close|home|zero) in | take up [a] (position|station) |
    trek | journey | motor | duck | slip | sidle | settle | hover | line up | pull (in|over) |
    (finish|end) your (route|trip|journey|run) | hold [your] position | (stand|keep) (guard|watch) | follow (it|the route|that route) (;|,) |
    (work|figure) out (a|the) (route|way|path) | (post|present|settle|route) yourself | make tracks | (be|set|start|strike) (off|out) |
    come to (a stop|a halt|a standstill|rest) | (shift|ease|nudge|slide|edge|inch) yourself
  reach: >
    [re] approach | approaching | reach | visit | visiting | enter | entering | face | facing | patrol |
    (look|gaze) [up|down] to [face|find|see] | look (up|down) (at|toward|towards) |
    get [back|over|up|down] (to|into) |
    (bring|get) (me|us) to | get (close|closer|next) to | get near | arrive (at|in) | (stop|drop) by | pay a visit to |
    (your|the) [next|final] (goal|destination|target|stop) is | (destination|next stop|goal|target) , | off to |
    (i|we) (need|want|would like) you [over] (in|at|by|near|next to|beside) | you are (needed|wanted|expected|required) (in|at|by) |
    your presence is (needed|required|requested) (in|at|by) | (aim|set out) for | get within [easy] reach of |
    you (should|need to|have to) (be|end up) (in|at|by) |
    the (one|thing|place|object) (i|you) (want|need|mean|am after|am looking for|are looking for) is |
    (where|the place) i (want|need) you [to (go|be)] [to] is |
    (choose|select) the | (start|begin|end) at | call (in|by) at | call at |
    it would be (great|nice|good) if you went to | so [that] you are facing
  find: >
    find | finding | locate | (look|search|hunt) [around] for | [i am|you are] (looking|searching) for | seek [out] | show (me|us) |
    track down | identify
  search: search | explore
  survey: >
    (look|check|search|hunt|scout|poke|nose|sniff|peek|(have|take|do) a [quick|good|close|closer] (look|peek|nose|search|check|sweep))
    (around|round|near|by|behind|under|underneath|beneath|beside|next to) | (check|look in|check up|check in) on |
    (check|search|inspect|scan) the (area|floor|space|spot|ground) (around|round|near|by|beside|next to|in front of|behind|under) |
    (start|begin) (looking|searching|the search) (at|by|near|around|in)
  carry: >
    bring | bringing | fetch | fetching | carry | carrying | deliver | transport | transfer | retrieve | haul | shift |
    ferry | lug | convey | shuttle | cart | courier | make a delivery of |
    (get|grab|getting|pick out) (me|us)
  take: >
    take | taking | get | getting | grab | grabbing | pick [up] | picking up | collect | collecting | remove | grasp | lift |
    scoop up | gather [up] | (take|get) hold of | load up
  put: >
    put | place | drop [off] | leave | set [down] | hang | throw | store | lay | stick | rest | deposit | stack | stow | position | toss |
    chuck | dump | (hand|unload) (it|them) [in] | (it|they) (goes|go|belongs|belong)
  use: >
    use | see | watch | play [with|on] | check [out] | (look|take a look|have a look) (at|in|inside|into|towards) |
    (sit|lie|sleep|work|relax) [down] (on|in|at)
  act: >
    (turn|switch|shut|power) (on|off|up|down) | switch | open | close | shut | lock | unlock | clean [up] | dust | wipe [down] |
    wash | water | tidy [up] | vacuum | empty | fill | refill | fix | repair | start | give | inspect | examine | press |
    touch | push | pull | plug in | unplug | read | polish | adjust | straighten | photograph | release | hold | scan | mop | sweep |
    scrub | measure | feed | guard | restock | unload | load | fold | replace | connect to | pass (me|us) | hand (me|us) |
    (take|snap|get) a (picture|photo|photograph|snapshot) [of] | clear [off|up] | brush | declutter | organize | organise | unblock |
    keep an eye on | let go [of]
  turn: >
    turn | turning | rotate | spin | pivot | swivel
  lead: escort | show | guide | lead | accompany | usher | meet | join | greet
  follow: follow | following | come with me
  wait: wait | waiting | weight | stay | remain | pause | hold on | stand by ;
  stop: stop | halt
# Who goes along, and so is not to be looked for: "take our guest to the kitchen".
company: >
  him | her | everyone | [the|our|my|this|these|your] (guest|guests|visitor|visitors|customer|client|patient|friend|friends|butt|self)
# With one of these after it, any word is a verb of motion: "skedaddle over to the sofa".
onward: "[on] (over|back|down|up|across|along|off) to | toward | towards | (your way|yourself) [over] (to|into)"
# By themselves, these send the robot to what was spoken of.
go_there: >
  that is (where (i (want|need) you|you (should|need to|must) go|to go)|the one [i (want|mean|need)]|your (goal|target|destination)) |
  over there [,] please | off you go ; | is where (i (want|need) you|you (should|need to|must) (go|be)) |
  [is|as] your next (goal|target|destination|stop) | as your (goal|target|destination) | is your [next] (goal|target|destination|stop) |
  i (want|need) you to go to ;
# A verb after one of these is not an order: "I will go", "did you go", "how to get to".
not_an_order: >
  i | we | he | she | they | you | who | will | would | shall | should | can | could | may | might | must | did | do | does |
  am | is | are | was | were | to | not | never | no | nobody | say | says | said | means | mean | word | often | always |
  usually | sometimes | people
# These ask for a look at something, which is a chore.
checks: (check|see|find out|verify|confirm|ensure|double check) (if|whether|that) | (make sure|confirm|verify|ensure|see to it) [that] (the|my|our)
subject: i | we | he | she | they | the | my | our | his | her | their | nobody | someone | everyone | there
# After its first word, one of these makes a clause a statement.
finite: is | are | am | was | were | has | have | had | will | would | can | could | did | does | might | keeps | needs | came | got
# Its "if" sets no condition.
wonders: (know|wonder|wondering|see|check|sure|remember|ask) if
# Its "it" is no thing.
ambience: >
  it is [so|too|really|very|getting|a bit|rather] (dark|bright|cold|chilly|freezing|hot|warm|wet|dry|quiet)
  (;|,|and|so|out|outside|in here|today|now) | it is not (warm|cool|bright|light) enough | it has not |
  it is going to (rain|snow|freeze)
# What the robot has with it, and need not fetch.
carried: >
  [that|which] (you are (carrying|holding)|you have [got] [there|with you]|i [just] (gave|handed) you|i am (giving|handing) you) |
  (in|on) your (basket|tray|hand|hands|gripper|back|arms) | [that|which] you have on board
# Between what is carried and where it goes.
carried_along: up | back | over | out | along | across | round | through | with you | [to be] (moved|brought|taken|carried|delivered)
round_about: around | round | behind | under | underneath | near | beside
# A sentence that starts like this asks for an answer.
question: >
  what | where | why | who | when (did|do|does|will|is|was) | how | which | did | does | do (you|i|we) | is | are | was | were |
  (have|has) (you|i|we) | (should|shall|can|could|may) i | tell (me|us) | explain | ask (if|whether) | imagine |
  (should|can|could|will|would) (a|an|robots|he|she|they) |
  pretend | suppose | translate | spell | say | repeat | remind
there_is: >
  there (is|are|should be|will be|stands|sits|hangs|lies) | you (will|should|can) (find|see|notice|spot) | you see |
  (we|i) have [got]
points_out: "[do|can] you (see|know|remember) | see | remember | notice | (out of|of|among) | (this|that|here) is | these are"
it_is: >
  (it|they|that|this|this one|the one (i|we) (mean|want|need)) (is|are|should be|will be|must be|might be|would be|sits|stands|lies|hangs|looks|can be found) |
  you (can|will|should) (find|see) (it|them) | i (left|put|saw|keep) (it|them)
small_talk: >
  bye | goodbye | nope | help | dance | sing | jump | sit | sleep | smile | wave | speak | talk | test | testing | nothing |
  nowhere | good | great | nice | cool | fine | sure | wow | love | hate | weather | status | reboot | restart | shutdown |
  went | came | likes | like | looks | needs | thirsty | hungry | tired | broke | fell | welcome | awesome | perfect | job |
  morning | night | congratulations | whatever | happy | bad | wrong | done | ready | hmm | huh | yay | ouch | bored | sleepy |
  more | enough | less | fewer | much | many | lovely | beautiful | gorgeous | wonderful | amazing | fantastic | excellent |
  stupid | silly | ugly | awful | horrible | terrible | useless | damn | damned | bloody | poor |
  call | buy | order | send | play | make | cook | text | email | book a | add | cancel | change | increase | decrease | lower

# --- Questions about the map, and things to remember
aside:
  where_am_i: >
    where (am i|are (we|you)) | (what|which) (room|floor|place) (is this|am i (in|on)|are (we|you) (in|on)) |
    where (i am|(we|you) are) ; | what is (your|my|our) [current] (location|position)
  where_is: >
    where (is|are|was|were) | where (can|could|do|would|might|will|did) (i|we|you|one) (find|get|keep|put|leave) | where did |
    (know|me|us|idea|wonder|remember) where | [in] (what|which) (room|floor) (is|are|has|have) | (is|are) there |
    do (we|you|i) have | have you seen | how many | whereabouts (is|are)
  what_is_in: >
    what [else] (is|are) [there] (in|inside|on|at) | (list|name) (everything|what is|[all] [the] (things|objects|items)) (in|on) |
    (what|which) (things|objects|items|furniture) (is|are) [there] (in|on) | what (do|can) (you|i|we) (see|have|find) (in|on) |
    describe | what is here | what is around [here|you|me] ;
  home: >
    (this|here) [place|spot] is [now] [your|the] [new] (home|base|home base) [now] ; |
    (make|set|mark|remember|save|call) (this|here) [place|spot|position|location] [as] [your] [new] (home|base|home base) ; |
    set [your] home (here|to|at) | [your] [new] (home|base) is [at|by|in|next to|near]
  allow: >
    you (are [now] allowed|have permission) [to (go|drive)] [back] (in|into|to enter|to|through|near) |
    (allow|unbar|reopen) | quit avoiding | you (do not|no longer) (need|have) to (avoid|stay out of|keep out of) |
    no need to (avoid|stay out of|keep out of) | (remove|lift|clear|cancel|forget) the (keep out|no go|ban|restriction) [zone|area] (on|for|of|from|in|at|around)
  forget: forget [about|the name] | unlearn | (remove|delete) the name
# With no errand, these make a lasting keep-out; a mere warning does not.
bars: avoid | stay | keep | steer | do not | never | you | under no | no | is | are | add | set | make | create | put | mark | declare
may_enter: you (can|may) [now] (enter|use|(go|drive) [back] (in|into|through|near|to))
once_more: again | from now on | anymore | any more
is_allowed: (is|are) (no longer|not) (off limits|out of bounds|forbidden) | (is|are) (allowed|open|ok|okay|fine) again
declare: make | mark | set | declare
is_now: (is|are) [now|strictly]
barred: "[as] (off limits|out of bounds|forbidden|not allowed|[a] (no go|keep out) [zone|area])"
naming: "[(let us|we|i|we will)] (call|name|label) | remember | save | mark"
named: (is|are) [now] (called|named|known as) | (will|shall|should) be (called|named)
# The last word of a name for a piece of floor: "this is the charging spot".
spot: spot | area | corner | zone | point | position | station | bay | dock | nook
this_spot: this (spot|position|location|point)
this_place: (this|here) [one|place|spot|position|location|point|thing|here] | it

# --- Motion
goal: >
  [on] [over|up|down|back|out|across|round|around|off|along|through|right|in] (to|toward|towards|into|onto|2|ot|too) [face|reach] |
  [on|over|up] (in|inside|at|by|for|near|nearby|beside|alongside|outside|(next|close|closer|near|nearer|adjacent) to) | on |
  [to|right] in front of | [just] short of | within [reach of] | in the direction of | facing | as far as | near by |
  (until|till) you (reach|get to|see|are at|arrive at|come to|face|hit|find) |
  (until|till|so [that]) you are [standing] (in front of|facing|next to|near|in|at)
particle: over | on | up | down | along | around | round | about | out | off | across | yourself | of | by | for | almost | turn | another
direction:
  forward: >
    (forward|forwards|foreword|ahead|straight|strait|onward|onwards) [ahead|on|forward] | in a straight line | dead ahead |
    (in|along|on) (the (direction|way) you are (facing|pointing|heading)|your (current|present) (heading|direction|course)) |
    the way you are (facing|pointing) | [straight] (in front|ahead) of (you|where you are) | to the front ; |
    in (the|a) (same|forward) direction
  backward: >
    [straight] (backward|backwards|back|rearward|rearwards|astern|behind you) | (in|into) reverse | to the rear ; | in (the|a) (backward|reverse) direction | the way you came
  left: >
    [to|towards|toward] [the|your] left [hand] [side ;] | leftwards |
    [in (a|an|the)] (counterclockwise|anticlockwise|(counter|anti) clockwise|leftward|ccw) [direction]
  right: >
    [to|towards|toward] [the|your] right [hand] [side ;] | rightwards | [in (a|the)] (clockwise|rightward|cw) [direction] |
    write | rite | wright
# The verbs of a turn or a move, beside those of `go`. Those of `face` and `light` are one only if nothing else is said.
shift:
  turn: >
    turn | turning | rotate | rotating | rotation | spin | pivot | swivel | yaw | twist | whirl | reorient |
    (change|alter|adjust|shift|swing) your (heading|orientation|direction|bearing|course) | twirl
  face: >
    [and] (face|facing|point) | (so|until|till) [that] you (face|are facing|are pointing) | swing | veer | bear | wheel | angle | flip
  reverse: back [yourself|straight] (up|off|away|out) | reverse | retreat | withdraw | (fall|draw|pull|ease|edge) back
  go: cover | progress | inch | edge | ease | nudge | slide | shift | (push|press|pull) (on|up) | push | press | pull | (stop|halt) after
  light: make | making | take | hang | do | perform | execute | complete | give me | pull a
shift_padding: >
  a | an | the | your | yourself | body | nose | square | by | for | through | of | to | towards | toward | on | along | up | over | at | another | more |
  almost | sharp | sharply | hard | full | [a|an] (distance|angle|total) of | or so | from (here|where you are) | before stopping |
  [and] no (more|further|farther) | going | moving | driving | move | (point|spot)
about_turn:
  around: "[right|back|all [the] way] (around|round) | about"
  opposite: the (other|opposite) (way|direction)
  named: u turn | about (face|turn) | (reverse|flip) [your] (direction|heading|course) | turn your back
part_turn:
  45: (an|one) eighth of a (turn|circle) | half a right angle
  90: "[a|one] quarter ([of a] (turn|circle|rotation)|of the way (round|around)) | one quarter | [at] [a] right angle [turn]"
  180: "[a] half [of] [a] (turn|circle|rotation) [turn] | (halfway|half way) (round|around)"
  60: (a|one) sixth of a (turn|circle)
  120: (a|one) third of a (turn|circle)
  270: three quarters of a (turn|circle)
  360: "[a|one] (full|complete|whole) (turn|circle|rotation|revolution)"
in_place: >
  on the spot | in place | where you (are|stand) | on your [own] axis | (staying|standing) (still|put|where you are) | (stay|remain) in place and |
  without (moving [forward|from the spot]|leaving the spot|changing (position|direction|your heading)|turning [around|round]) [at all]
# Between a verb of motion and its distance.
by_amount: "[on] (by|for|through) [about|around] | [for|by] a distance of"
# After an amount, these make it a speed.
rate: per | s | (a|each|every) second
slightly: slightly | slight | a [little|tiny] bit | a little | a (touch|tad)
home: >
  [back] home | [back] to [your] (home|base) [base|position] | [back] to (the start|the beginning|where you (started|began)) |
  [back] to (the|your) (start|starting|original|initial) (point|position|place|spot) | [and] (charge|recharge) (yourself|;)
here: "[over|back] here | [back|over] to (me|us) | [over] to where i am | closer ;"
and_back: back [again|here] [please] ;
previous: >
  [back] to where you (were|just were|came from) [before] | [back] to (the|your) (previous|last) (place|spot|position|location) |
  back the way you came | (retrace your steps|backtrack)
metres:
  1.0: "[full|whole|good|single|more|further] (m|meter|meters|metre|metres|mtr|mtrs)"
  0.01: cm | centimeter | centimeters | centimetre | centimetres
  0.001: mm | millimeter | millimeters | millimetre | millimetres
  0.3048: ft | foot | feet
  0.0254: inch | inches
  0.9144: yard | yards
  0.25: "[small|big|little|short|single|more|further] (step|steps|pace|paces|stride|strides)"
degrees:
  1.0: degree | degrees | deg
  90.0: right angles | quarter turns
  57.29577951308232: radian | radians | rad
  360.0: "[full|complete] (circle|circles|rotation|revolution) | (full|complete) (turn|turns)"
seconds:
  1.0: s | sec | secs | second | seconds
  60.0: min | mins | minute | minutes
  3600.0: hour | hours
a_while: "[for] a [little|short] (while|bit|moment) | [for] (me|us) | until (i|we) (come|arrive|get there|call|say so|tell you) [back] | (for|until) [further|my|the next|my next] (instructions|orders|notice|command|instruction)"
number: {1: one, 2: two, 3: three, 4: four, 5: five, 6: six, 7: seven, 8: eight, 9: nine, 10: ten, 11: eleven, 12: twelve,
         13: thirteen, 14: fourteen, 15: fifteen, 16: sixteen, 17: seventeen, 18: eighteen, 19: nineteen, 20: twenty, 30: thirty,
         40: forty, 50: fifty, 60: sixty, 70: seventy, 80: eighty, 90: ninety, 0: zero}
amount:
  0.25: "[a|one] quarter [of a]"
  0.5: half [of] [a|an] | a half
  0.75: three quarters of a
  1: a | an | another
  2: a couple [of] | to | too
  3: a few | several
  4: for
and_a_part: {0.5: and a half, 0.25: and a quarter, 0.75: and three quarters}

# --- Limits on travel
negation: >
  [you] (do|must|should|shall|may|can|need|will) not [ever] | [you] [must|should] never [ever] | no need to | not [to] |
  (i|we) (do|would) not (want|need|like) [you] to | you (do not (have|need)|are not (allowed|supposed)) to |
  you are not allowed | (i|we) would rather you did not | [you had] better not | try not to |
  (under|in|on) no (circumstances|case|account) | do not (bother|dare|try|even think (of|about)) [to] | no point [in] |
  refrain from | i forbid you (to|from) | instead of | rather than | no | skip | ignore | neither
harmless: >
  worry | rush | hurry | problem | worries | thanks | mind | idea | ask why | time to (explain|lose|waste) | more ; | sure | far | pressure | panic | dawdle | miss it |
  (be|take) [too] (long|late|slow) | get lost | (bump into|hit|break|crash into|knock over) (anything|things|stuff|anyone) | crash
constraint:
  avoid: >
    [while|by] (avoid|avoiding) [going|passing|driving] [to|through|into|near] | (steer|steering) clear of | [and] away from |
    (stay|staying|keep|keeping) [well] (out of|away from|clear of|off) | (watch out|look out) for |
    (i|we) do not want you (in|near|on) | anywhere (but|except) | except [for] | (mind the|beware of|bypass|bypassing) |
    without (entering|crossing|touching|using|(going|passing|driving|walking|getting|cutting) [through|into|in|near|by|past|close to|over|on|across]) |
    [(add|set|make|create|put) [up] a] (no go|keep out) (zone|area) (in|at|on|around|near|by|for|is|,) |
    no (robot|robots) [allowed] (in|on|near)
  via: >
    via | through | thru | past | by way of | [by] (crossing|passing) [through|by] | (cross|pass|cut) [through|by] |
    by (going|cutting|way of) (through|past) | along | across | around | round | using
  condition: >
    [only] (if|when|once|after) | unless | whenever | until | till | before | while | as (soon|long) as | provided | in case |
    otherwise | (on|at) my (signal|mark|command|word|say so)
  time: >
    (in|within|for) (#|a|an|a few|a couple of|half an|one|two|three|four|five|ten|fifteen|twenty|thirty)
    (second|seconds|minute|minutes|min|hour|hours|while) | (at|by) (noon|midnight|# [#] [am|pm|oclock]) | tomorrow |
    in a (bit ;|little bit ;|little while|moment|sec|tick) | tonight | later | this (afternoon|evening) | in the (morning|afternoon|evening) | next (week|time) | twice | # times |
    (at|by) (one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve) (am|pm|oclock|thirty|;) |
    every [#] (second|seconds|minute|minutes|hour|hours|day|morning|night) | not [just|right] (now|yet) |
    (#|a|an|one|two|three|five|ten|fifteen|twenty|thirty) (seconds|minute|minutes|hour|hours) from now |
    not (before|until|till) | at that (time|hour) | by then | on (monday|tuesday|wednesday|thursday|friday|saturday|sunday)
  speed: >
    [very] (slowly|slow|slower|quietly|silently) | [at] (half|low|walking) (speed|pace) | at # (mph|kph|km h) |
    at # (m|meter|meters|metre|metres|cm|degrees|deg|rad|radians) (s|(per|a) second)
  prohibition: without | off limits | out of bounds | forbidden | not allowed | no go (zone|area|;)

# --- Places
determiner:
  definite: the | that | those | both [the] | all [of] the | da
  owned: my | your | our | his | her | their
  in_hand: this | these
  other: the other | another
  indefinite: a | an | any | some | either | whichever | whatever | (one|any|either|any one) of (the|my|those|these|our)
part: >
  [other|far|near|opposite|front|back|left|right|short|long] [hand]
  (side|end|edge|corner|front|back|foot|head|top|bottom|middle|center|centre|base) of |
  (pile|stack|piece|pair|set|row|bunch|couple|group|kind|sort|type|bit|section|stretch|part|vicinity) of
empty_adjective: >
  nice | lovely | favorite | favourite | usual | same | very | pretty | beautiful | ugly | damn | bloody | stupid | good | own | only |
  cute | great | cheap | expensive | weird | funny | odd | elegant | stylish | regular | normal | ordinary | actual | whole |
  quite | rather | fairly | really | super | slightly | mostly | like | (sort|kind) of | kinda | freaking | trusty | lone |
  colored | coloured | color | colour | shaped | looking | sized | size | style | ish | topped | framed | two | three | four | five |
  six | several | various | multiple | (l|u) shaped | wall mounted | built in | (king|queen) (size|sized) | (two|three|four|#) (seater|seat) | free standing |
  freestanding | mid century | brand | deep | sky | royal
pronoun: it | them | there | that one | this one | one | that ; | those ;
stand_in: one | ones | thing | things | object | item | thingy | piece of furniture
refuge: safe (place|spot|area|space|zone)
any_room: room | rooms | area | space | zone | place | spot
building: house | home | apartment | building | flat
# Something that is known by what it is for: "somewhere to sit", "the thing that keeps food cold".
purpose: >
  (something|somewhere|anything|anywhere|someplace|[a|an|the|some|any] [good|nice|quiet|comfy|comfortable|cold|warm|nearest|closest|kitchen|household]
  (place|spot|room|area|thing|machine|appliance|device|gadget|object|item|fixture|container|[piece of] furniture|part of the house))
  [cold|hot|warm|nice|quiet|soft|comfy|comfortable|good|green] (to|for|that|which|[in|on|with] which|where|i|we|you|people|used|meant|made) |
  where | wherever | whatever | what (i|we|you) | [a|the|some] source of | (somewhere|a (place|spot)) with | something | somewhere | anything |
  whichever (appliance|machine|thing|room)
purpose_link: i | we | you | one | people | they | can | could | might | usually | normally | would | is | are | use | used | to | for | the | go
relative: >
  (that|which) (is|are|was|sits|stands|lies|hangs|rests|looks|reaches|has been|happens to be|you can see|you see|you will find|should be) | located | placed | positioned |
  situated | sitting | standing | lying | hanging | resting | mounted | parked | tucked | right | just | directly | immediately |
  over | up | down | back | found | set | put | hung | kept | stuck | hidden | all | way | there | away | out | stands | sits |
  lies | hangs |
  halfway | midway | [that|which] you (will|can) find | waiting | perched | wedged | sandwiched | straight | hard | taken | brought | [that|which] (i|we|you|someone) (left|put|saw|keep|placed|have|use|bought)
copula: >
  is | are | was | were | should be | will be | must be | can be found | (sits|stands|lies|hangs|lives|rests|live|sit|stand|hang)
in_region: "[over|up|down] (in|inside|within) | inside of | of | from | at"
same_room: "[in] the same room (as|with) | (that|which) shares a room with"
lacks: without | with no | (that|which) (has no|does not have|lacks)
bare: >
  (with|(that|which) (has [got]|have)) (nothing [at all]|no (items|objects|things|clutter|stuff)) [lying|standing|sitting|placed|resting|left]
  (on|in|upon) (it|them|top [of it]|its (top|surface)) | (that|which) (holds nothing|is not holding anything) | with no clutter |
  (without|(that|which) does not have) anything [lying|standing|sitting] (on|in) (it|them|top [of it]) |
  (that|which|on which|where) nothing (is|stands|sits|lies|has been put) [standing|sitting|lying] [on] |
  (nobody|no one) is (using|sitting (on|in|at)) | (free|clear) of (objects|things|items|clutter) |
  with (a|an) (bare|clear|empty) (top|surface) | whose (top|surface) is (bare|clear|empty) | (that|which) has been cleared
in_make: >
  made [out] [of|from] | [done|finished|painted|that comes|which comes] in | painted | colored | coloured | (whose|its) (color|colour) is
finish: finish | color | colour | paint | paintwork | in (color|colour)
of_all: "[one] (of all|of (them|the lot|the bunch)|in (size|height)|than (any other [one]|[all] the (others|rest|other [one|ones]))) | one"
excluding: "[but] not | except [for] | other than | rather than | apart from | instead of | as opposed to | but"
relation:
  near: >
    near [to|by] | nearby | by | close (to|by) | around | round | not far from | at | (at|on|by) the (end|foot|head|edge|side|base) of |
    (a few|a couple of|#|one|two) (steps|feet|meters|metres|m) [away] from | a step [away] from | within reach of |
    in the vicinity of | (toward|towards) | surrounded by | outside [of] |
    (that|which) shares (a|the) (table|desk|shelf|wall) with
  next_to: >
    next to | nest to | next too | beside | besides | alongside | adjacent to | adjoining | against | touching | to the side of |
    (pulled|pushed|drawn) up (to|at) | attached to | (that|which) (touches|adjoins|borders|flanks|abuts) | side by side with | flanking | neighbouring | neighboring | off of | bordering | abutting | next door to | off
  between: "[in] between | in the middle of two | betwixt | flanked by"
  "on": on | [from] on top of | from off | ontop of | atop | upon | supported by | on the (top|corner) of | in the (middle|center|centre|corner) of
  under: >
    under | underneath | beneath | below | lower [down] than | (that|which) supports | supporting |
    on the (floor|ground) (under|below|beneath)
  above: above | over | overlooking | higher [up] than
  inside: in | inside [of] | within
  with: >
    with | (that|which) (has|have|contains|holds) [got] | containing | holding | having | whose |
    (where|(on|upon|in) which) [there (is|are)|(i|we) keep|you (can|will|would) (find|see)|(i|we|someone|somebody) (left|put)] |
    bearing | housing | carrying | displaying | topped (by|with) | (furnished|equipped|fitted) with |
    featuring | (that|which) (houses|features|carries|bears) | [that is] home to
  opposite: >
    opposite [to|of|from] | across [the room|the hall] from | facing [toward|towards] | over the way from | (that|which) faces | on the wall (opposite|facing) |
    on the (other|opposite|far) side of the room (from|to) | on the opposite (side|wall) (from|to)
  left_of: "[off to|to|on|at] [the] [immediate] left [hand] [side] (of|from)"
  right_of: "[off to|to|on|at] [the] [immediate] right [hand] [side] (of|from)"
  in_front_of: in front of | ahead of | infront of | (standing|right|just|directly) before | (on|at) (this|the near|my|our) side of | near side of
  behind: behind | in back of | at the back of | beyond | just past | [(on|at) the] (far|other|opposite) side of
  far_from: "[far] away from | far from | nowhere near"
  nearest: "[the] (nearest|closest|nearer|closer|least far|least distant) [one] [to|from] | [at] the (shortest|smallest|least) (distance|way) (from|to)"
  farthest: "[the] (farthest|furthest|farther|further|most distant|most remote) [one] [away] [from] | [at] the (greatest|longest) (distance|way) (from|to)"
lone_relation:
  left_of: (on|to|at) (the|your|my|our) left [hand] [side] | [to the] left of (you|me|us) | on left
  right_of: (on|to|at) (the|your|my|our) right [hand] [side] | [to the] right of (you|me|us) | on right
  in_front_of: in front [of (you|me|us)] | [straight] ahead [of (you|me|us)] | (i am|you are) (facing|looking at)
  behind: behind (you|me|us)
  near: in here | in this room | here
  nearest: >
    [the] (nearest|closest|nearer|closer) [to] (you|me|us|here) | (near|next to|close to|beside|by) (you|me|us) | nearby | nearest |
    closest | (at|on) (the near|this) (end|side) | at the front
  farthest: >
    [the] (farthest|furthest) [away] [from (you|me|us|here)] | (at|on) the (far|other) (end|side) [of the room] | (at|in) the back |
    across the room
  in_corner: (in|at) (the|a) [far|back|left|right|near] corner [of the room]
  against_wall: (against|along|by|on|at|near|next to) (the|a) [far|back|side|left|right] wall
  in_center: in the (middle|center|centre) of the (room|floor)
  on_floor: on the (floor|ground)
  alone: (by|on) (itself|its own) | alone | (away|apart) from the (others|rest)
  middle: in the (middle|center|centre) | (in between|between) the (others|other two)
  leftmost: (on|to|at) the (far|very) left | (farthest|furthest) [to the] left | (on|at) the left [hand] end
  rightmost: (on|to|at) the (far|very) right | (farthest|furthest) [to the] right | (on|at) the right [hand] end
  biggest: (bigger|larger) than [all] the (others|rest|other [one|ones]) | [that|which] takes up [the] most (space|room)
  smallest: smaller than [all] the (others|rest|other [one|ones]) | [that|which] takes up [the] least (space|room)
  tallest: (taller than|[that|which] towers over) [all] the (others|rest|other [one|ones]) | (with the|of [the]) greatest height
  highest: highest up | (at|on) the top | high up | up high
  lowest: lowest down | (at|on) the bottom | low down
no_relation: >
  on top | in (hand|your hand) | (in|of) (the|this|my|our) (house|home|apartment|building|flat) | (we|i) (have|own) |
  of (all|them|the two|the three) | [as|when] [seen|viewed|looking] (from (the front|in front|the room)|head on|face on) |
  looking at it [head on|from the front]
viewpoint:
  facing: >
    (if|when|as|while) [you are|you|i am|i] [stand|standing] (face|facing|look at|looking at|look towards|stand in front of|standing in front of)
  seen_from: >
    [as] (seen|viewed|looking) from | (if|when|as) [you are|you] (stand|standing|sit|sitting|lie|lying) (at|in|by|on) | with your back to
  entering: (if|when|as) you (enter|(come|walk|go|step) in) [the room] | (on|when|upon) entering [the room]
opening_viewpoint:
  facing: facing | looking (at|towards)
  seen_from: (standing|sitting) (at|in|by|on) | from
from_side:
  leftmost: (from|on) the left | from left
  rightmost: (from|on) the right | from right
superlative:
  nearest: nearest | closest | nearer | closer | nearby | near
  farthest: farthest | furthest | farther | further | far | most distant | last
  biggest: biggest | largest | bulkiest | roomiest | most (massive|spacious|sizeable) | bigger | larger
  longest: longest | longer | widest | wider
  smallest: smallest | tiniest | smaller | littlest | most compact | least bulky | daintiest | narrowest | narrower
  tallest: tallest | taller | loftiest
  shortest: shortest | shorter
  highest: highest | higher | top | topmost | upper | uppermost
  lowest: lowest | lower | bottom
  darkest: darkest | darker
  lightest: lightest | lighter | brightest | brighter | palest | paler
  leftmost: leftmost | left most | far left
  rightmost: rightmost | right most | far right
  left_of: left [hand]
  right_of: right [hand]
  middle: middle | center | centre | central
  in_corner: corner
ordinal: {1: first | 1st, 2: second | 2nd, 3: third | 3rd, 4: fourth | 4th, 5: fifth | 5th, 6: sixth | 6th, 7: seventh | 7th,
          8: eighth | 8th, 9: ninth | 9th, 10: tenth | 10th}
floor:
  up: upstairs | up stairs | [on] the (floor above|upper (floor|level)|next floor [up]) | one (floor|level) up | up (one|a) (floor|level)
  down: downstairs | down stairs | [on] the (floor below|lower (floor|level)) | one (floor|level) down | down (one|a) (floor|level)
  top: "[on] [the] top (floor|level)"
  here: "[on] this (floor|level)"
  0: "[on] [the] (ground|bottom|main) (floor|level)"
numbered_floor: >
  [on] (floor|level) (#|zero|one|two|three|four|five|six) |
  [on] [the] (first|second|third|fourth|fifth|sixth|1st|2nd|3rd|4th|5th|6th) (floor|level|storey|story)
# Other words that cannot be part of a name.
function_word: >
  wherever | or | nor | to | toward | towards | into | onto | for | of | from | off | out | up | down | as | because | since | than | which |
  who | whose | where | me | us | him | here | there | it | them | has | have | had | be | been | its | away | yet | ; | first |
  forward | straight | is | are | was | were | am | will | would | should | could | must | did | does | do | i | we | he | she |
  they | you | what | why | how | everything | something | anything | anywhere | everywhere | whether | cause | cos | coz | someone |
  somebody | nobody | everyone | about | myself | itself | however | already | still | always | ever | might | shall | during
# After a known name, these start something else, as does any word that ends in -ed, -ing or -ly.
ends_name: >
  needs | need | looks | look | seems | smells | sits | stands | lies | lives | live | hangs | faces | holds | goes | gets | keeps |
  works | makes | shows | belongs | contains | wants | likes | broke | fell | went | came | got | made | built | left | seen |
  shown | worn | full | next | today | soon | sometime | man | friend | dear | love | honey | darling | sir | boy | guys | bro |
  right | whenever | like | same | together | all | each | both | anymore | ready | first | last | rests | done | taken | brought | ends

# --- Replies to "which one?"
reply:
  agrees: >
    (yes|yeah|yep|yup|sure|correct|exactly|ok|okay|right|fine|alright) [,] [that one|that is (it|right|the one)|go ahead|go on|go there|do it] |
    that one | that is (it|right|the one|fine) | go (ahead|on) | please do
  any: >
    (either|any|whichever|whatever) [one|of them] [you (like|want|prefer)|is fine|will do] | [it] does not matter [which] |
    i do not (care|mind) [which] | you (choose|pick|decide) | [it is] up to you | [just] (pick|choose) one | surprise me
  former: "[the] former [one]"
  latter: "[the] (latter|last) [one]"
  unsure: >
    (what|sorry|pardon [me]|huh|which ones) ; | (say|repeat) that [again] | what did you say | i do not know ; | [i am] not sure
