"""Scores an audit's tuned Weng-Lin settings in the real openskill, on the audit's held-out matches.

Usage: openskill_settings.py MATCHES.csv REPORT.json      The log has two teams a match, in the canonical layout.
"""
import csv
import json
import math
import sys
from collections import defaultdict
from itertools import groupby

from openskill.models import BradleyTerryFull

with open(sys.argv[2], encoding="utf-8") as report:
    steps = {step["skill"]: step["output"] for step in json.load(report)["steps"]}
findings = steps["sub-core-analysis"]["rating_system"]["findings"]
tuned = next(score for score in findings["systems"] if score["system"] == "weng_lin" and score["tuned"])
model = BradleyTerryFull(**{setting["setting"]: setting["value"] for setting in tuned["settings"]})

ratings = defaultdict(model.rating)
losses = []
with open(sys.argv[1], encoding="utf-8", newline="") as log:
    for index, (_, rows) in enumerate(groupby(csv.DictReader(log), lambda row: row["match_id"])):
        teams = {}
        for row in rows:
            teams.setdefault(row["team"], (int(row["rank"]), []))[1].append(row["player"])
        ranks, rosters = zip(*teams.values())
        before = [[ratings[player] for player in roster] for roster in rosters]
        if index >= findings["training_matches"] and ranks[0] != ranks[1]:
            losses.append(-math.log(model.predict_win(before)[ranks.index(min(ranks))]))
        for roster, after in zip(rosters, model.rate(before, ranks=list(ranks))):
            ratings.update(zip(roster, after))
print(json.dumps({"questline": tuned["log_loss"]["value"], "openskill": sum(losses) / len(losses)}))
