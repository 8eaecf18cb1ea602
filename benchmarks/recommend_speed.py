"""Ranking 10,000 cards in Chromium, and their download: python -m benchmarks.recommend_speed"""

import gzip
import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.recommend import make_bundle
from benchmarks.recommend_report import print_table
from privacy.device import ranking
from recsys.hyperbolic.data import Catalogue
from recsys.hyperbolic.layout import untrained_space

MODULE = Path(ranking.__file__).parent / "js" / "ranking.js"
TOPICS = 200
RUNS = 5
LOAD = """async ([source, text]) => {
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  window.ranking = await import(url);
  window.bundle = JSON.parse(text);
}"""
RANK = """() => {
  const picks = [3, 14, 15, 92, 65, 35, 89, 79];
  const taps = Array.from({ length: 30 }, (_, at) => at * 7);
  const started = performance.now();
  const ranker = new ranking.Ranker(bundle);
  ranker.rankItems("talk", picks, taps);
  ranker.rankPeople(picks, taps);
  return performance.now() - started;
}"""


def time_ranking(page: Page, bundle: str) -> tuple[float, float]:
    """Milliseconds on the clock and on the page's thread, with the module freshly imported."""
    page.evaluate(LOAD, [MODULE.read_text(), bundle])
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable")

    def thread_ms() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(1000 * metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

    before = thread_ms()
    return page.evaluate(RANK), thread_ms() - before


def simulated_bundle(items: int, people: int) -> dict[str, Any]:
    """Every item has a place of its own, which is the worst case for compression."""
    rng = np.random.default_rng(0)
    words = ["".join(map(chr, word)) for word in rng.integers(97, 123, (3000, 7))]
    areas = [f"Area {topic // 10}" for topic in range(TOPICS)]
    catalogue = Catalogue(areas, rng.integers(TOPICS, size=(items, 3)).tolist())
    space = untrained_space(catalogue)
    space = replace(
        space,
        items=space.items + rng.normal(0, 0.15, space.items.shape),
        bias=3 * rng.random(items),
        learned=np.ones(items, dtype=bool),
    )
    bundle = make_bundle(space, catalogue, rng.integers(TOPICS, size=(people, 2)).tolist())
    for cards, field, length in (
        ("topics", "name", 2),
        ("items", "title", 6),
        ("people", "name", 2),
    ):
        for card in bundle[cards]:
            card[field] = " ".join(words[at] for at in rng.integers(len(words), size=length))
    return bundle


def main() -> None:
    chromium = shutil.which("chromium")
    if chromium is None:
        print("Skipping the ranking's speed: chromium is not on PATH.", file=sys.stderr)
        return
    rows = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        for items, people in ((10_000, 0), (1_000, 9_000)):
            text = json.dumps(simulated_bundle(items, people), separators=(",", ":"))
            clock, thread = zip(*(time_ranking(page, text) for _ in range(RUNS)), strict=True)
            rows.append(
                {
                    "items": items,
                    "people": people,
                    "gzipped kB": len(gzip.compress(text.encode(), 6)) // 1000,
                    "median CPU ms": round(median(thread)),
                    "median clock ms": round(median(clock)),
                }
            )
    print_table("Building the ranker, then ranking every card", rows)


if __name__ == "__main__":
    main()
