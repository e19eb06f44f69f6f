"""Words that people put around clues, in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


GUESS = _words(
    "guess guesses answer answers response responses attempt attempts try code sequence word "
    "digits pattern string submission sheet choices antworten tipp versuch réponses essai "
    "respuestas intento respostas risposte ответы 解答 回答 答案"
)
MATCHES = _words(
    "match matches matched matching correct right exact hit hits bulls black blacks likeness "
    "richtig richtige treffer aciertos acertos correctas 正解 正解数"
)
SCORE = _words(
    "score scores total points pts mark marks count counts result results feedback "
    "punkte punktzahl ergebnis puntos puntaje pontos punti punten "
    "балл баллы 得点 点数 得分 分数 점수"
)
# Feedback of Mastermind and of Bulls and Cows.
MISPLACED = _words("cow cows white whites misplaced partial elsewhere near present")
WRONG = _words("wrong incorrect errors error mistakes mistake missed misses mismatches falsch")
NOT_A_COUNT = WRONG | _words("% percent percentage pct max maximum possible questions blank time")
NAME = _words("name names student player pupil candidate participant surname nom nombre 名前 姓名")
OTHER_COLUMN = NAME | _words(
    "# id no nr number index row rank class group section grade gender sex version form date "
    "time timestamp email mail notes note comment comments age year round turn room seat"
)
SUMMARY = _words(
    "total totals sum average averages avg mean median mode stdev std deviation count possible "
    "summe gesamt durchschnitt mittelwert moyenne promedio итого 合計 平均"
)
# These sum up a table too, but may be someone's name.
EXTREME = _words("max min maximum minimum highest lowest points correct % difficulty weight")
KEY = frozenset(["key", "answer key", "solution", "secret", "correct answer", "correct answers"])
HEADINGS = _words(
    "puzzle problem round level stage week day part page case test quiz exam game set sheet "
    "table group class section chapter example sample task euler version length total clues"
)
LINKS = (
    GUESS
    | MATCHES
    | SCORE
    | _words("has have had got gets get gives gave is was are with and scored of out in i you")
)
