"""The words of each language that name no topic. They are judgements, not counts."""

from collections import Counter
from collections.abc import Iterable

_LATIN_LISTS = {
    "English": """
a about above according across actually after again against ago all almost along already also
although always am among an and another any anyone anything are around as at away back be became
because become been before began being below between both but by came can cannot co come comes corp
could did do does doing done down dr during each earlier either else enough even ever every
everyone everything far few first for from further gave get gets getting give given go goes going
gone gonna got had has have having he her here hers herself him himself his how however i if in inc
including indeed instead into is it its itself just keep kept kind know last later least less let
like likely little lot ltd made make makes making many may maybe me mean might more most mr mrs ms
much must my myself near nearly need neither never new next no nobody none nor not nothing now of
off often oh okay on once one ones only onto or other others our ours out over own per perhaps put
quite rather really right said same say saying says second see seem seemed seems several shall she
should since so some someone something sometimes soon still such take taken takes than that the
their theirs them themselves then there therefore these they thing things think third this those
though three through thus to together told too took toward towards two uh um under unless until up
upon us use used uses using very via want was way we well went were what whatever when where whether
which while who whom whose why will with within without would yeah yes yet you your yours yourself
four five six seven eight nine ten
""",
    "German": """
ab aber alle allem allen aller alles als also am an andere anderen auch auf aus bei beim bereits bin
bis da dabei dafür daher damit dann daran darauf darf darum das dass davon dazu daß dem den denen
denn der deren des deshalb dessen die dies diese diesem diesen dieser dieses doch dort drei du durch
eben ein eine einem einen einer eines einige einmal er erst es etwa etwas für ganz gar geben gegen
geht gewesen gibt habe haben hat hatte hatten heute hier hätte ich ihm ihn ihnen ihr ihre ihrem
ihren ihrer im immer in ins ist ja jede jeder jedoch jetzt kann kaum kein keine keinen kommt konnte
können könnte lassen machen macht mal man mehr mein meine mich mir mit muss musste muß müssen nach
neue neuen nicht nichts nie noch nun nur ob oder ohne schon sehr sei sein seine seinem seinen seiner
seit selbst sich sie sind so soll sollen sollte sondern um und uns unser unsere unter viel viele vom
von vor war waren warum was wegen weil weiter welche wenn wer werden wie wieder will wir wird wo
wohl wollen worden wurde wurden während wäre würde zu zum zur zwar zwei zwischen über
""",
    "Dutch": """
aan al alle alleen als ben bij daar dan dat de deze die dit doen door dus een en er geen haar had
hebben heeft hem het hier hij hoe hun ik in is je kan kunnen maar me meer men met mijn moet na naar
niet nog nu of om omdat onder ons onze ook op over te tegen toch toen tot tussen uit uw van veel
voor waar want waren was wat we wel werd wij wil worden wordt zal ze zich zij zijn zo zonder zou
""",
    "French": """
ainsi alors après au aussi autre aux avaient avait avant avec avoir bien car ce cela celle celui ces
cet cette chez comme dans de depuis des deux donc dont du elle elles en encore entre est et faire
fait il ils je la le les leur leurs lui ma mais me mes moi mon même ne ni non nos notre nous on ont
ou où par parce pas peu peut plus pour quand que qui sa sans se sera ses si son sont sous suis sur
tous tout toute toutes très tu un une vers votre vous étaient était été être
""",
    "Italian": """
ad agli ai al alla alle anche ancora aveva che chi ci come con cui da dal dalla degli dei del della
delle di dopo dove due ed era essere fa fra gli ha hanno ho il in io la le lei lo loro lui ma mi
molto ne nei nel nella noi non ogni per perché più poi può quando quella quello questa questo se
senza si sono stata stato su sua sul sulla suo tra tutti tutto un una uno
""",
    "Portuguese": """
ainda ao aos as até com como da das de depois do dos ela elas ele eles em entre era essa esse esta
este está estão eu foi foram há isso já mais mas me mesmo meu minha muito na nas no nos não onde os
ou para pela pelo pode por porque quando que quem se segundo sem ser será seu seus sobre sua suas
são só também tem ter tinha todo todos um uma vai você às
""",
    "Spanish": """
al algo ante así aunque cada como con cual cuando de del desde donde dos el ella ellos en entre era
es esa ese eso esta estas este esto estos está están fue ha había han hasta hay la las le les lo los
me mi muy más ni no nos otra otras otro otros para pero por porque puede que qué se ser si sido sin
sobre son su sus también tanto tiene todo todos un una uno ya yo él
""",
}
LATIN_SCRIPT = {language: frozenset(words.split()) for language, words in _LATIN_LISTS.items()}
"""By language, since one language's function word is another's noun: "die", "war", "son"."""

# Russian, Greek, Arabic, Persian and Hindi, in that order.
_OTHER_LIST = """
без более больше будет будут бы был была были было быть вам вас ваш ведь весь во вот все всегда
всего всех вы где да даже два для до должен другие других его ее ей ему если есть еще же за затем
здесь из или им их как какие какой когда конечно которая которого которое которой котором которую
которые который которым которых кто ли лишь либо между меня мне много могут мое может можно мои мой
моя мы на над надо нам нас наш наши не него нее ней несколько нет ни них ничего но ну нужно об один
одна однако около он она они оно от очень перед по под пока после потом потому почему поэтому при
просто раз сам свое своего своей свои своих свой свою себе себя сейчас сказал со так такие также
такое такой там те тебя тем теперь то тогда того тоже только том тот три тут ты уже хотя чего чем
через что чтобы эта эти этим этих это этого этой этом этот эту является
ακόμα αλλά αν από αυτά αυτές αυτή αυτό αυτοί αυτός γιατί για δε δεν δύο εγώ εδώ είναι είχαν είχε
εκεί ένα έναν ένας ενώ επειδή έχει έχουν ήταν θα κάθε και κατά κι μας με μετά μην μια μόνο μου
μπορεί να οι όλα όλοι όμως οποία οποίο όπου όπως όταν ότι όχι πιο πολύ που πρέπει πριν προς πως σας
σε σου στα στη στην στις στο στον στους τα τη την της τι τις το τον του τους των τώρα χωρίς ως
إذا إلا إلى التي الذي الذين أما إن أنا أنه أنها أو أي أيضا بعد بعض بل به بها بين تلك تم ثم حتى حيث
خلال ذلك على عليه عن عند عندما غير فإن فقد في فيه فيها قال قبل قد كان كانت كل كما لا لأن لكن لم لن
له لها ما مع من منذ نحن هذا هذه هل هم هناك هو هي يكون يمكن
آن آنها از است اگر اما او ای این اینکه با باشد باید بر برای بسیار بود بودند به بی پس پیش تا چه چون
حال خواهد خود داد داده دارد دارند داشت داشته در دو دیگر را روی سه شد شدن شده شود که کرد کردن کردند
کرده کند کنند کنیم گرفته گفت مورد می نمی نه نیز نیست وی ولی ها های هایی هر هستند همه همچنین همین یا
یعنی یک یکی
अगर अपना अपनी अपने अब आप इन इस इसका इसके इसलिए इसे उन उनका उनकी उनके उन्हें उन्होंने उस उसका उसकी
उसके उसने उसे एक और कई कर करता करते करना करने कहा का कि किया किसी की कुछ के को कोई क्या क्योंकि गई
गए गया जब जा जाता जाती जाने जो तक तब तथा तो था थी थे दिया दो द्वारा नहीं ने पर पहले फिर बहुत बाद भी
मुझे में मैं यह यहाँ या ये रहा रही रहे लिए लेकिन वह वाले वे सकता सकते सब साथ से हम ही हुआ हुई हुए हूँ
है हैं हो होता होती होने
"""
OTHER_SCRIPTS = tuple(_OTHER_LIST.split())

_CHINESE_LIST = """
我们 你们 他们 她们 它们 我們 你們 他們 自己 这个 那个 这些 那些 这样 这种 這個 這些 一个 一些 一种
一样 一下 一直 一定 一個 什么 怎么 因为 因為 所以 因此 但是 可是 虽然 如果 而且 并且 或者 以及 然后
然而 还是 就是 只是 不是 不过 不会 不能 不要 没有 沒有 已经 可以 可能 能够 需要 应该 对于 关于 由于
为了 通过 根据 作为 成为 认为 表示 进行 其中 其他 之后 之前 之间 时候 现在 目前 同时 非常 比较 许多
所有 还有 甚至 的 了 是 在 也 都 就 很 把 被 我 你 您 他 她 它 这 這 那 吗 嗎 呢 吧 啊 与 與 或 而
但 又 却 让 讓 则 于 於
"""
CHINESE = tuple(_CHINESE_LIST.split())
"""The longest first. Of single characters, only those that are seldom part of a noun."""

_LEAST_KINDS = 3


def latin_language(words: Iterable[str]) -> str:
    """The language that has most of these lower-case words; English, unless that is clear."""
    counts = Counter(words)
    found = {language: counts.keys() & own for language, own in LATIN_SCRIPT.items()}
    best = max(found, key=lambda language: sum(counts[word] for word in found[language]))
    return best if len(found[best]) >= _LEAST_KINDS else "English"
