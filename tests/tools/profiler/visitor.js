// Appended to the page by test_browser.py: clicks as a visitor would, and leaves what it saw in the title.
const byText = (selector, text) => [...document.querySelectorAll(selector)].find((e) => e.textContent === text);
const names = () => [...document.querySelectorAll("#rows td:first-child")].map((cell) => cell.textContent);
const width = (name) => byText("#flame button", name).getBoundingClientRect().width;
const shares = () => ["solve", "slow", "fast"].map((name) => Math.round((100 * width(name)) / width("app")));

const seen = { names: names(), shares: shares() };
for (const [key, heading] of [["by_bandwidth", "GB/s"], ["by_calls", "Calls"], ["by_calls_again", "Calls"]]) {
  byText("th button", heading).click();
  seen[key] = names();
}
byText("#flame bdi", "slow").click();
seen.zoomed = shares();
byText("#flame button", "app").click();
seen.zoomed_out = shares();
seen.outside = [...document.querySelectorAll("#flame .outside")].map((bar) => bar.title.split("\n")[1]);
const long = byText("#flame button", "KokkosSparse::gauss_seidel::PSGS[point,forward]");
const [bar, text] = [long, long.firstChild].map((element) => element.getBoundingClientRect());
seen.cut = { start: text.left < bar.left, end: text.right > bar.right };
const search = document.getElementById("search");
search.value = "SLO";
search.dispatchEvent(new Event("input"));
seen.found = [...document.querySelectorAll("#rows td:first-child")].filter((e) => e.offsetParent).map((e) => e.textContent);
seen.lit = [...document.querySelectorAll("#flame button:not(.missed)")].map((e) => e.textContent);
seen.bill = document.getElementById("bill").innerText;
seen.images = document.images.length;
document.title = JSON.stringify(seen);
