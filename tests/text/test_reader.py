"""The words that a reader of the page sees, and no others."""

import json
import textwrap

import pytest
from cleaning import chosen, cleaned

LONG = "The ferry leaves the northern bank at six, and comes back with the baker's cart at seven."
STORY = [
    f"On day {n} of the thaw the ferryman tarred his boat and mended the rope." for n in range(9)
]


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def cases(*rows):
    return pytest.mark.parametrize("html, text", rows, ids=range(len(rows)))


def read(html):
    """Paragraphs are parted by "¶"."""
    return "¶".join(cleaned(html, remove_site_names=False))


@cases(
    ("10<sup>6</sup> and 10<sup>−3</sup>", "10⁶ and 10⁻³"),
    ("art. 12<sup>1</sup>, 5 m<sup>2</sup>, 5 кв.м.<sup>2</sup>", "art. 12¹, 5 m², 5 кв.м.²"),
    ("e<sup>x+1</sup>, 2<sup>k</sup>, 10<sup>2.5</sup>", "e^(x+1), 2^k, 10^2.5"),
    ("the 1<sup>st</sup>, Ferry<sup>®</sup>", "the 1st, Ferry®"),
    ("10<span style='vertical-align: super'>6</span>", "10⁶"),
    ("H<sub>2</sub>O, 101<sub>2</sub>, log<sub>2</sub>8", "H2O, 101₂, log2 8"),
    ("1<sup>1</sup>⁄<sub>2</sub> miles", "1¹⁄₂ miles"),
    ("1<sup>1</sup>/<sub>2</sub> miles", "1¹/₂ miles"),
    ("In 1906<a href=#n2>2</a> it sank", "In 1906 it sank"),
    ("In 1906<sup><a href=#n>1</a>,<a href=#m>2</a></sup>.", "In 1906."),
    ("In 1906 <a role=doc-noteref href=/n>[2]</a>, it sank", "In 1906, it sank"),
    ("It sank.<sup>3</sup> It rose<sup>[4]</sup>.", "It sank. It rose."),
    ("See step <a href=#s2>2</a> and <a href=#r>[1]</a>", "See step 2 and [1]"),
    ("<sup>1</sup>The note", "1 The note"),
    ("<del>500</del><ins>350</ins> lei, <s>9</s>", "350 lei,"),
    ("Now <span style='text-decoration:line-through'>500</span>350", "Now 350"),
    ("<a href=/x style='text-decoration:line-through'>Ferry</a> times", "Ferry times"),
    ("<math><mfrac><mn>3</mn><mn>4</mn></mfrac></math> cup", "3/4 cup"),
    ("1<math><mfrac><mn>3</mn><mn>4</mn></mfrac></math>", "1 3/4"),
    ("<math><mn>1</mn><mfrac><mn>3</mn><mn>4</mn></mfrac><mi>x</mi></math>", "1 3/4 x"),
    (
        "<math><mi>y</mi><mo>=</mo><msqrt><mi>a</mi><mo>+</mo><mn>1</mn></msqrt></math>",
        "y = √(a+1)",
    ),
    (
        "If <span class=mwe-math-mathml-a11y style='display:none'><math><semantics><mi>v</mi>"
        "<annotation>tex</annotation></semantics></math></span>"
        "<img class=mwe-math-fallback-image-inline alt='{\\displaystyle v}'>, then",
        "If v, then",
    ),
    ("If <img class=tex alt='{\\displaystyle v^2}'>, then", "If v^2, then"),
    (
        "<span class=katex-mathml><math><msup><mi>x</mi><mn>2</mn></msup></math></span>"
        "<span class=katex-html aria-hidden=true>x2</span>",
        "x²",
    ),
    ("<span class=rub>12</span><span class=kop>99</span>", "12 99"),
)
def test_numbers_keep_their_values(html, text):
    assert read(html) == text


@cases(
    ("<span>The old boat</span><span>Photo: museum</span>", "The old boat Photo: museum"),
    ("<span>12</span><span>comments</span> on <span>5</span><span>th</span>", "12 comments on 5th"),
    ("<code>chown <i>user</i>:<i>group</i> <a href=/a>Ab</a>.Cd</code>", "chown user:group Ab.Cd"),
    ("<span class=kicker>river</span>ferry sinks", "river ferry sinks"),
    ("<time>10:00</time><a href=/a>В тумане</a>", "10:00 В тумане"),
    ("<li><a href=/a>паром</a><a href=/b>река</a>", "паром река"),
    ("<span><a href=/a>boat</a></span><span><a href=/b>river</a></span>", "boat river"),
    ("<b>Fare:</b>five lei.<i>Dogs</i> go free", "Fare: five lei. Dogs go free"),
    ("<cite>Lyon (AFP)</cite>It sank", "Lyon (AFP) It sank"),
    ("<span style=display:block>one</span><span style=display:block>two</span>", "one\ntwo"),
    ("<style>.line{display:block}</style><i class=line>one</i><i class=line>two</i>", "one\ntwo"),
    ("<div>one</p>two</br>three</div>", "one\ntwo\nthree"),
    ("<p>The boat<span class=sidenote>It is old.</span> sails</p>", "The boat sails¶It is old."),
    ("A <span class=tooltip>punt<span class=tooltiptext>a boat</span></span> sank", "A punt sank"),
    ("A punt<span role=tooltip>a boat</span> sank", "A punt sank"),
)
def test_two_words_are_not_glued(html, text):
    assert read(html) == text


@cases(
    ("<span class=a>пере</span><span class=b>ход</span><b>н</b>ый", "переходный"),
    ("On You<b>Tube</b>, an i<b>Phone app</b>", "On YouTube, an iPhone app"),
    ("<span class=drop>T</span><span>HE end</span>", "THE end"),
    ("<span class=drop style='display:block;float:left'>T</span>he end", "The end"),
    ("<a href=/a>ferry</a><a href=/a>man</a>", "ferryman"),
    ("<b>19</b><b>06</b>, 12:<span>30</span>, 3.<span>14</span>", "1906, 12:30, 3.14"),
    ("<span style=color:red>19</span><span style=color:blue>06</span>", "1906"),
    ("<pre><span>boat</span><span>.</span><span>Sail</span></pre>", "boat.Sail"),
    ("<code><span>get</span><span>Boat</span></code>", "getBoat"),
    ("colo<del>u</del>r", "color"),
)
def test_a_partly_styled_word_stays_whole(html, text):
    assert read(html) == text


@cases(
    ("<button aria-controls=a>Go</button><div id=a hidden>Answer</div>", "Answer"),
    (f"<div id=a hidden>{LONG}</div><a onclick=\"show('a')\"></a>", LONG),
    (
        "<button aria-expanded=false>When?</button><div style=display:none>At six</div>",
        "When?¶At six",
    ),
    ("<h3><button>Fares</button></h3><div hidden>Five lei</div>", "Fares¶Five lei"),
    ("<p>It sails<span id=dots>...</span><span id=more hidden> at six</span>", "It sails at six"),
    ("<p>A <button>punt</button>, or a <label>raft</label> sails", "A punt, or a raft sails"),
    ("<p><button>Punts</button> are flat", "Punts are flat"),
    ("<div>Built in <div style=display:inline>Kiel</div> in 1906</div>", "Built in Kiel in 1906"),
    ("<div aria-hidden=true>Behind a dialog</div>", "Behind a dialog"),
    ("<span aria-hidden=true>T</span><span class=sr-only>T</span>he end", "The end"),
    ("<x-y><template shadowrootmode=open><p>Shown</p></template></x-y>", "Shown"),
    ("<noscript><div>No</noscript><p>Yes", "Yes"),
    (f"<noscript><p>{LONG}<p>Best with JavaScript</noscript>", f"{LONG}¶Best with JavaScript"),
    (f"<noscript><p>{LONG[:-1]}, if JavaScript is on.<p>Turn it on.</noscript>", ""),
    ("<BUTTON><div><b></BUTTON><p>Yes", "Yes"),
    ("<template><table><tr><td>No</template><p>Yes", "Yes"),
    ("<svg><text>No</text><p>Yes", "Yes"),
    ("<select><option>No<p>Yes", "Yes"),
    (f"<button>{paragraphs(STORY)}", "¶".join(STORY)),
    ("<style>.a{display:none}.open .a{display:block}</style><p class=a>Yes", "Yes"),
    ("<style>@media(max-width:9em){.a{display:none}}</style><p class=a>Yes", "Yes"),
    ("<style media=print>.a{display:none}</style><p class=a>Yes", "Yes"),
    ("<style>.a::after,nav .a,.a.b,/*}*/i.a{display:none}</style><p class=a>Yes", "Yes"),
    (
        f"<style>.a{{visibility:hidden}}</style><div class=a>{paragraphs(STORY)}<p hidden>No",
        "¶".join(STORY),
    ),
)
def test_no_text_is_lost(html, text):
    assert read(html) == text


@pytest.mark.parametrize(
    "stray",
    [
        "<style>.a, .b { display: none !important }</style><p class=b>No</p>",
        "<p class=a>No</p><style>.a{display:none}</style>",
        "<style>#a{position:absolute;left:-9999px}</style><p id=a>No</p>",
        "<style>.a > p.b{display:none}@media print{.b{display:block}}</style>"
        "<div class=a><p class=b>No</div>",
        "<p style='position:absolute;top:-999em'>No</p>",
        "<p class=Page_visuallyHidden__x1>No</p>",
        "<div class=modal aria-hidden=true>No</div>",
        "<i class=icon aria-hidden=true>arrow_back</i>",
        "<button aria-controls=m>Menu</button><ul id=m class=menu hidden><li>No</ul>",
        "<button aria-expanded=false>Show all of the comments</button>",
        "<div class=embed-privacy-overlay>No</div>",
        "<div><p>This YouTube video sets cookies.</p><button>Allow</button></div>",
        "<p>[vc_row][vc_column width=»1/2″][/vc_column][/vc_row]</p>",
        '<p>[gallery ids="1,2"] {loadposition top}</p>',
        "<p>Mail: <span id=cloak1f>Protected from spambots.</span></p>",
        "<p>This email address is being protected from spambots."
        " You need JavaScript enabled to view it.",
    ],
    ids=range(16),
)
def test_stray_text_goes(stray):
    assert read(f"<p>One</p>{stray}<p>Two") == "One¶Two"


@cases(
    ("<span aria-hidden=true>Fares</span><span class=x9>Fares</span>", "Fares"),
    ("To <a class=__cf_email__ data-cfemail=0160416f2f736e>[email protected]</a>", "To a@n.ro"),
    (
        "[caption]A boat[/caption] [sic], a[i], [/path] [my_name]",
        "A boat [sic], a[i], [/path] [my_name]",
    ),
    ("<div style='white-space: pre-wrap'>one\ntwo<p>three\nfour</p></div>", "one\ntwo¶three\nfour"),
    ("<p>one\n<span class=whitespace-pre-line>two\nthree</span>", "one two\nthree"),
)
def test_what_is_written_in_place_of_markup(html, text):
    assert read(html) == text


PROSE = [" ".join(STORY[n : n + 3]) for n in (0, 3, 6)]
VERSE = """Over the wide and the slow-running river the ferryman poles us
Into the mist of the morning, and nobody speaks on the benches
Only the water is talking, and only the rope is replying
Low on the bank where the willows are washing their hair in the shallows"""


@pytest.mark.parametrize("width", [50, 64, 78, 100])
@pytest.mark.parametrize("indent, gap", [("", "\n\n"), ("     ", "\n"), ("  ", "\r\n\r\n")])
def test_wrapped_prose_is_joined(width, indent, gap):
    text = gap.join(textwrap.fill(each, width, initial_indent=indent) for each in PROSE)
    assert cleaned(f"<pre>{text}</pre>") == PROSE
    assert chosen(text, "text/plain") == PROSE


def test_verse_and_code_keep_their_lines_also_among_prose():
    code = "for boat in river.boats(waiting=True, bank='north'):\nboat.sail(to='south', at=6)"
    for text in (VERSE, code):
        assert cleaned(f"<pre>{text}</pre>") == [text]
        wrapped = [textwrap.fill(each, 78) for each in PROSE * 2]
        mixed = "\n\n".join([*wrapped, text, *wrapped])
        assert chosen(mixed, "text/plain") == [*PROSE * 2, text, *PROSE * 2]


def script(attributes, value):
    return f"<script {attributes}>{json.dumps(value)}</script>"


RICH = [{"type": "paragraph", "children": [{"text": t[:9]}, {"text": t[9:]}]} for t in STORY]
CARRIED = {
    "JSON-LD": script("type=application/ld+json", {"articleBody": "\n".join(STORY)}),
    "HTML": script("id=__NEXT_DATA__", {"props": {"post": {"content": paragraphs(STORY)}}}),
    "rich text": script(
        "id=__NEXT_DATA__", {"post": {"body": RICH}, "related": {"body": LONG * 20}}
    ),
    "state": f"<script>window.__STATE__ = {json.dumps({'story': {'paragraphs': STORY}})};</script>",
}


@pytest.mark.parametrize("kind", CARRIED)
def test_an_article_is_taken_from_json_only_where_the_page_shows_none(kind):
    assert chosen(f"{CARRIED[kind]}<nav><a href=/>Home</a></nav><div id=app></div>") == STORY
    assert chosen(f"{CARRIED[kind]}<p>{STORY[0]}</p>") == STORY
    assert chosen(f"{CARRIED[kind]}<article>{paragraphs([LONG * 9])}") == [LONG * 9]


def test_a_list_of_other_pages_in_json_is_no_article():
    posts = [{"content": paragraphs(STORY)}, {"content": paragraphs(STORY[1:])}]
    assert chosen(script("id=__NEXT_DATA__", {"posts": posts})) == []
