//! `--report`, as text and in a real browser.

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use crate::samples::{PUZZLE, puzzle_lines};
use crate::support::{Folder, INVALID, MULTIPLE, Run};

const HOSTILE_NAME: &str = "<img src=x onerror=alert(1)>&amp;.txt";
const HOSTILE_RECORD: &str = "</pre><script>document.title='run'</script>";

/// Writes `verify.html` and `bench.html`.
fn reports() -> Folder {
    let folder = Folder::new();
    folder.write(
        HOSTILE_NAME,
        format!("{PUZZLE}\n{INVALID}\n{HOSTILE_RECORD}\n{MULTIPLE}\n{}", puzzle_lines(9)),
    );
    let bench = "bench --puzzles 20 --repeats 2 --threads 1,2 --against cat --report bench.html";
    for arguments in ["verify --report verify.html", bench] {
        assert_eq!(Run::of(folder.command(arguments).arg(HOSTILE_NAME).spawn().unwrap()).status, Some(1));
    }
    folder
}

#[test]
fn pages_need_nothing_else_and_escape_all_text() {
    let folder = reports();
    for page in [folder.read("verify.html"), folder.read("bench.html")] {
        assert!(page.contains("&lt;img src=x onerror=alert(1)&gt;&amp;amp;.txt"));
        assert!(
            ["<img", "<script", "<link", "http:", "https:", "url("]
                .iter()
                .all(|markup| !page.contains(markup))
        );
    }
}

/// Opens a page in a frame, and returns what a script sees of it as `page`.
fn in_browser(folder: &Folder, page: &str, expression: &str) -> serde_json::Value {
    let script = format!(
        "const page = frames[0].document, all = query => [...page.querySelectorAll(query)];
         const style = element => frames[0].getComputedStyle(element);
         document.body.textContent = '@@' + encodeURIComponent(JSON.stringify({expression})).replaceAll('%', '~') + '@@';"
    );
    folder.write(
        "frame.html",
        format!(
            "<body><iframe src={page} width=1200></iframe><script>onload = () => {{ {script} }}</script>"
        ),
    );
    let mut browser = Command::new(std::env::var("CHROMIUM").unwrap_or("chromium".into()));
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]);
    browser.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--allow-file-access-from-files",
    ]);
    // Chromium refuses to run as root with its sandbox on.
    browser.args((folder.path("frame.html").metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    browser.arg(format!("--user-data-dir={}", folder.path("profile").display()));
    let output = browser.arg("--dump-dom").arg(folder.path("frame.html")).output().expect("chromium on PATH");
    let dom = String::from_utf8(output.stdout).unwrap();
    let mut pieces = dom.split("@@").nth(1).unwrap().split('~');
    let mut json = pieces.next().unwrap().as_bytes().to_vec();
    pieces.for_each(|piece| {
        json.extend([u8::from_str_radix(&piece[..2], 16).unwrap()].into_iter().chain(piece[2..].bytes()))
    });
    serde_json::from_slice(&json).unwrap()
}

#[test]
#[ignore = "needs chromium"]
fn a_browser_shows_clashes_charts_and_text_as_text() {
    let folder = reports();
    let seen = in_browser(
        &folder,
        "verify.html",
        "{ title: page.title, active: all('script, img').length, record: all('pre')[0].textContent,
           place: all('figcaption small')[0].textContent,
           tinted: [...all('.board')[0].querySelectorAll('td')]
               .flatMap((cell, at) => style(cell).backgroundColor == 'rgba(0, 0, 0, 0)' ? [] : [at]),
           charts: all('.chart').filter(chart => chart.querySelector('rect').getBoundingClientRect().width > 0)
               .map(chart => chart.firstChild.textContent) }",
    );
    let charts = ["Statuses", "Findings", "Puzzles by number of clues", "Puzzles by number of guesses"];
    let expected = serde_json::json!({
        "title": "sudomill verify", "active": 0, "record": HOSTILE_RECORD, "place": format!("{HOSTILE_NAME}:2"),
        "tinted": [0, 1], "charts": charts,
    });
    assert_eq!(seen, expected);

    let seen = in_browser(
        &folder,
        "bench.html",
        "[all('script, img').length, all('.bar.main').length, all('.bar.other').length,
          all('polyline').map(curve => curve.points.length), all('td')[0].textContent]",
    );
    assert_eq!(seen, serde_json::json!([0, 2, 1, [2], HOSTILE_NAME]));
}

#[test]
#[ignore = "needs chromium"]
fn a_browser_shows_each_step_on_its_grid() {
    let (folder, puzzle) = (Folder::new(), &include_str!("../../data/hard.txt")[..81]);
    folder.write(HOSTILE_NAME, format!("{puzzle}\n{}", puzzle_lines(11)));
    let run = Run::of(folder.command("explain --report steps.html").arg(HOSTILE_NAME).spawn().unwrap());
    let steps = Vec::from_iter(run.stdout.lines().skip(1).take_while(|line| !line.is_empty()));
    let chain = steps.iter().position(|step| step.contains("forcing-chain")).unwrap();
    let seen = in_browser(
        &folder,
        "steps.html",
        &format!(
            "(steps => ({{ active: all('script, img').length, puzzles: all('details').length,
                title: all('summary')[0].textContent.split(': ')[0],
                captions: steps.map(step => step.querySelector('figcaption').textContent),
                givens: steps[0].querySelector('.given').textContent,
                arrows: [...steps[{chain}].querySelectorAll('.link')]
                    .filter(link => link.getTotalLength() > 0 && style(link).stroke != 'none').length,
                // The candidate that each step is about must lie on its dot.
                aligned: steps.every(step => {{
                    const dot = step.querySelector('circle.placed, circle.removed'), digits = step.querySelector('.candidates');
                    return digits.getCharNumAtPosition({{ x: dot.cx.baseVal.value, y: dot.cy.baseVal.value }}) >= 0
                        && style(dot).fill != style(digits).fill;
                }}),
                charts: all('.chart').map(chart => chart.firstChild.textContent).slice(1, 4),
            }}))([...all('details')[0].querySelectorAll('.step')])"
        ),
    );
    let expected = serde_json::json!({
        "active": 0, "puzzles": 10, "title": format!("{HOSTILE_NAME}:1"), "captions": steps,
        "givens": puzzle.replace('.', ""), "arrows": steps[chain].matches("=>").count(), "aligned": true,
        "charts": ["Puzzles by rating", "Puzzles by grade", "Puzzles by hardest technique"],
    });
    assert_eq!(seen, expected);
}
