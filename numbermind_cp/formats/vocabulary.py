"""The words that the reader knows, case-folded. A word that is not here has no role."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.casefold().split())


GUESS = _words(
    "guess guesses answer answers response responses attempt try code sequence word entry "
    "pattern string submission sheet choices combination antwort antworten tipp versuch "
    "réponse réponses essai respuesta respuestas intento respostas risposte antwoorden "
    "ответ ответы 解答 回答 答案"
)
QUESTION = _words("q question item frage aufgabe pregunta questão domanda vraag вопрос 問")
# These say that a number counts matches.
MATCHES = _words(
    "match matches matched matching correct correctly right exact hit hits bull bulls black blacks "
    "likeness well beam beams "
    "richtig richtige richtigen korrekt treffer correcte corrects correctes juste justes "
    "bon bons bonnes correcto correctos correcta correctas acierto aciertos acertos certo certos "
    "corretos corretas corretto corretti corrette giusti giuste goed juist rätt riktig oikein "
    "správně poprawne poprawnych doğru верно верных правильно правильных совпадений σωστά "
    "正解 正解数 正答 正答数 正しい 一致 正确 正確 对 對 맞음 정답 일치 ✅ ✓ ✔"
)
SCORE = _words(
    "score scores total points point pts mark marks count counts result results feedback raw "
    "earned sum résultat resultado gesamtpunktzahl "
    "punkte punktzahl ergebnis puntos puntaje puntuación pontos pontuação punti punteggio "
    "punten poäng punkty pisteet балл баллы 得点 点数 点 得分 分数 分數 分 점수 점"
)
# These may stand beside either, and change nothing.
LINKS = _words(
    "has have had got get gets gives gave scored is was are were with and in the of number numbers "
    "num digit digits letter letters symbol symbols character characters position positions place "
    "placed places spot spots peg pegs answer answers question questions pair exactly "
    "pairs couples ziffer ziffern stellen zahlen antworten chiffre chiffres bien placé placés "
    "réponses dígitos cifras respuestas cifre цифры цифр 桁 は が 個 問 个 位 题 개 자리"
)
# The second count of a game that has two.
MISPLACED = _words("cow cows white whites misplaced")
SECOND_COUNT = MISPLACED | _words("close near partial present elsewhere anywhere common")
WRONG = _words(
    "wrong wrongly incorrect error errors mistake mistakes missed misses mismatches distance "
    "lost hamming differences fehler falsch erreurs errores"
)
REPEATS = _words("repeat repeats repeated distinct duplicates different doppelt")
PERCENT = _words("% percent percentage pct prozent")
NAME = _words(
    "name names student pupil player candidate participant surname firstname lastname username "
    "initial initials "
    "user learner respondent vorname nachname schüler nom prénom élève nombre alumno nome naam "
    "имя фамилия 名前 氏名 姓名 이름"
)
# These change a total.
ADJUSTMENTS = _words("bonus extra essay penalty adjustment curve")
GRADE = _words("grade nota bewertung")
VERSION = _words("fila modelo version form variant booklet paper versión variante вариант")
# What is known about a row besides its answers.
DETAILS = _words(
    "# id no nr index row rank class section group gruppe period grade gender sex age year term "
    "round turn night week episode ceremony room homeroom seat school teacher course team state "
    "status passed pass notes note comment comments remarks attempt attempts possible max maximum "
    "blank blanks omitted unanswered skipped attempted answered institution department key unnamed"
)
STAMPS = _words(
    "date time timestamp datetime started start completed completion finished submitted modified "
    "duration minutes seconds email mail phone address zeitstempel datum fecha "
    "horodateur タイムスタンプ"
)
# In a heading, these only qualify another word.
QUALIFIERS = _words(
    "first last full given family middle your what which s is enter please the of on at in e "
    "are you do et und "
    "number num n taken spent test quiz exam final overall external custom letter out"
)
SUMMARY = _words(
    "total totals sum average averages avg mean median mode dev stdev sd std deviation count "
    "difficulty discrimination maximum minimum highest lowest correct percent % summe gesamt "
    "gesamtdurchschnitt "
    "durchschnitt mittelwert moyenne promedio итого 合計 平均"
)
# A row whose label has one of these may not be a person's.
ABOUT_ANSWERS = _words(
    "answer answers response responses choice option average median modal most majority consensus"
)
POINTS = _words("points point pts marks weight weights worth value possible punkte")
KEY = frozenset(["key", "answer key", "solution", "secret", "correct answer", "correct answers"])
# A number beside one of these, as in `Week 3` or `10 questions`, is no score.
NUMBERED = _words(
    "puzzle problem round level stage week day night part page case test quiz exam game set sheet "
    "table group class period section chapter unit example sample task euler version total "
    "student player guess attempt try clue"
)
# Between clues, a title like `Night 2` goes on with the same puzzle.
TURNS = _words("round turn night week day episode")
COUNTED = _words("digit digits letter letters position positions questions guesses clues students")
# These may lead up to a guess.
LEAD_IN = GUESS | NUMBERED | _words("i you we he she they my guessed tried played answered then")
BOUNDS = _words("at least most out or to more less fewer")
# These make a number a bound or an estimate, so no option makes them harmless.
HEDGES = _words(
    "least most more less fewer than over under above below up min max minimum maximum between "
    "or about around approx approximately roughly nearly almost maybe perhaps probably "
    "mindestens höchstens mehr weniger bis etwa moins plus environ menos más almeno"
)
# A sentence about these may state a rule. The first are enough; the others need a verb or the like.
PARTS = _words("digit digits letter letters symbol symbols position positions zero zeros vowels")
WHOLES = _words("it secret code number numbers word key solution score scores count counts colour")
STATING = _words("is are has have must may can cannot no not never only any all starts ends")
KNOWN = LEAD_IN | MATCHES | SCORE | LINKS | SECOND_COUNT | WRONG | BOUNDS
# With only these, a sentence just sets the task.
SETTING = (KNOWN - BOUNDS) | _words(
    "a an out to for from on find crack solve secret key solution unique can what how many each "
    "these them this it here below following based behind shows line"
)
