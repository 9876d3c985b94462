"""The HTML page in a headless Chromium."""

import html
import json
import re

from harness import AWKWARD_LABELS, HERE, Case, node, process

CHROMIUM = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
LONG = "KokkosSparse::gauss_seidel::PSGS[point,forward]"


class Browser(Case):
    def test_the_page_draws_sorts_zooms_searches_and_keeps_labels_as_text(self):
        nodes = [
            node("solve", 8, kind="region", calls=2),
            node("slow", 4, 0, calls=100, bytes=36e9, work_seconds=4),
            node("fast", 2, 0, calls=9, bytes=20e9, work_seconds=2),
            node(LONG, 0.5),
            *(node(label, 0.1) for label in AWKWARD_LABELS),
        ]
        path = self.write("p.json", process(nodes, configuration={"build.flags": "-O3 <b>"}))
        page = self.folder / "p.html"
        visitor = (HERE / "visitor.js").read_text()
        page.write_text(self.report("html", path) + f"<script>{visitor}</script>", encoding="utf-8")
        dom = self.call(*CHROMIUM, f"--user-data-dir={self.folder}", "--dump-dom", page.as_uri()).stdout
        seen = json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))

        self.assertEqual(seen["names"], ["solve", "slow", "fast", LONG, *AWKWARD_LABELS])
        self.assertEqual(seen["images"], 0)
        self.assertIn("-O3 <b>", seen["bill"])
        self.assertEqual(seen["by_bandwidth"][:2], ["fast", "slow"])
        self.assertEqual(seen["by_calls"][:3], ["slow", "fast", "solve"])
        self.assertEqual(seen["by_calls_again"][-3:], ["solve", "fast", "slow"])
        self.assertEqual(seen["shares"], [80, 40, 20])
        self.assertEqual(seen["zoomed"], [100, 100, 0])
        self.assertEqual(seen["zoomed_out"], seen["shares"])
        self.assertEqual(seen["outside"], ["2.000000 s, 20.00% of the run", "1.000000 s, 10.00% of the run"])
        self.assertEqual(seen["cut"], {"start": True, "end": False})
        self.assertEqual((seen["found"], seen["lit"]), (["slow"], ["slow"]))
