"""The whole class analysis, from files to tests, against values computed with R."""

import itertools
from functools import cache

import numpy as np

from cogscope.numerics.enclosing import enclosing_circle
from cogscope.numerics.jenks import jenks
from cogscope.numerics.jobs import finish
from cogscope.numerics.loess import loess
from cogscope.numerics.transport import aligned_costs, transport_cost
from cogscope.plinko.analyses.contours import contour_histogram
from cogscope.plinko.analyses.curves import learning_curve
from cogscope.plinko.analyses.priors import AccuracyClasses
from cogscope.plinko.analyses.whole_class import analyse
from cogscope.plinko.published import PUBLISHED
from cogscope.plinko.reading import read_results
from tests.portable.plinko_values import close, column, document, matrix, rows

TRIALS = {1: 50, 2: 400, 3: 99}
HEIGHTS = [f"b{slot}" for slot in range(1, 41)]


def cohort_file(reference, number):
    """A reference cohort as one file with the necessary columns only."""

    def heights(row):
        return ",".join(row[name] for name in HEIGHTS)

    changes = {(r["participant"], r["trial"]): r for r in rows(reference, f"exp{number}_bars")}
    balls = rows(reference, f"exp{number}_balls")
    balls = {(ball.get("participant"), ball["trial"]): ball["slot"] for ball in balls}
    extras = rows(reference, "exp3_drawings") if number == 3 else []
    lines = ["participant,experiment,condition,drawing,trial,ball,confidence," + ",".join(HEIGHTS)]
    for person in rows(reference, f"exp{number}_participants"):
        code = person["participant"]
        start = f"{code},{number},{person.get('condition', '')}"
        for trial in map(str, range(1, TRIALS[number] + 1)):
            if (code, trial) in changes:
                bars = heights(changes[code, trial])
            ball = balls[code if number == 3 else None, trial]
            rating = person.get("confidence", "") if trial == "1" else ""
            lines.append(f"{start},trial,{trial},{ball},{rating},{bars}")
        for row in extras:
            if row["participant"] == code and row["kind"] != "prior2":
                kind = "first_prior" if row["kind"] == "prior1" else "real_board"
                lines.append(f"{start},{kind},,,,{heights(row)}")
    return f"exp{number}.csv", "\n".join(lines).encode()


@cache
def analysed(reference, number):
    labels = reference / "plinko" / "exp1_participants.csv"
    extra = [("labels.csv", labels.read_bytes())] * (number == 1)
    results = read_results(cohort_file(reference, number), extra)
    assert not results.left_out
    (analysis,) = analyse(results).experiments
    return analysis


def same_test(found, expected, shift=0.0):
    value = next(expected[name] for name in "rFt" if name in expected)
    close([found.value, found.p], [value, expected["p"]])
    close(found.df1, expected.get("df1", expected.get("df")))
    for ours, theirs in (
        ("df2", "df2"),
        ("ss", "ss"),
        ("ss_error", "ss_error"),
        ("effect_size", "ges"),
    ):
        if theirs in expected:
            close(getattr(found, ours), expected[theirs])
    if "ci_low" in expected:
        close(
            [found.ci_low + shift, found.ci_high + shift], [expected["ci_low"], expected["ci_high"]]
        )


def same_mean(part, score, expected):
    (mean,) = [mean for mean in part.means if mean.score.lower() == score.lower()]
    close(mean[1:4], [expected[name] for name in ("n", "mean", "sd")])


def same_comparison(analysis, part, test, expected, name):
    """`name` turns R's name for a group into ours."""
    same_test(analysis[test], expected)
    close(
        [analysis[test].ss, analysis[test].ss_error],
        [expected["ss_between"], expected["ss_within"]],
    )
    for group, mean in expected["groups"].items():
        same_mean(analysis.parts[part], f"{test.split()[0]}, {name(group)}", mean)
    found = {f.test: f for f in analysis.parts[part].findings}
    for pair in expected["tukey"]:
        b, a = map(name, pair["pair"].split("-"))
        sign = 1 if f"{test}, Tukey: {b} vs {a}" in found else -1
        ours = found[f"{test}, Tukey: " + " vs ".join((b, a)[::sign])]
        close(sign * ours.difference, pair["diff"])
        ends = sorted([sign * ours.ci_low, sign * ours.ci_high])
        close([*ends, ours.p], [pair["ci_low"], pair["ci_high"], pair["p"]], 0, 1e-6)


def check_experiment_1_learning(reference):
    analysis, expected = analysed(reference, 1), document(reference, "expected_exp1")
    part, scores = analysis.parts["learning"], rows(reference, "expected_exp1_scores")
    for name, mean in expected["descriptives"].items():
        close(part.columns[name], column(scores, name))
        kind, when = name.split("_")
        same_mean(part, f"{when} drawing, {kind} reference", mean)
    for effect in expected["rm_anova"]:
        same_test(analysis["ANOVA: " + effect["effect"].replace(":", " × ")], effect)
    for kind in ("literal", "smooth"):
        same_test(analysis[f"Final vs first: {kind} reference"], expected[f"paired_{kind}"])


def check_experiment_1_groups(reference):
    analysis, expected = analysed(reference, 1), document(reference, "expected_exp1")
    scores, parts = rows(reference, "expected_exp1_scores"), analysis.parts
    assert parts["shapes"].clusters.smallest == expected["cpdh_min_size"]
    close(parts["shapes"].columns["shape_cluster"], column(scores, "cpdh_cluster"), 0)
    close(parts["accuracy_classes"].columns["accuracy_class"], column(scores, "jenks_class"), 0)
    for score in ("Accuracy", "Confidence"):
        wanted, test = expected[f"cpdh_{score.lower()}"], f"{score} by shape cluster"
        same_comparison(analysis, "shapes", test, wanted, "cluster {}".format)
        for ours, theirs in (("", ""), (" without Other", "_no_other")):
            wanted = expected[f"manual_{score.lower()}{theirs}"]
            same_comparison(analysis, "by_eye", f"{score} by label{ours}", wanted, str.capitalize)
    test, wanted = "Confidence by accuracy class", expected["jenks_confidence"]
    same_comparison(analysis, "accuracy_classes", test, wanted, "class {} of 3".format)


def check_experiment_1_natural_breaks(reference):
    analysis, expected = analysed(reference, 1), document(reference, "expected_exp1")
    for wanted in expected["jenks"]:
        settings = analysis.settings._replace(classes=wanted["k"])
        part = AccuracyClasses(analysis.cohort, settings, analysis.parts)
        finish(part.computing())
        close(part.breaks.breaks, wanted["breaks"])
        close(part.findings[0].value, wanted["gvf"])
        assert [len(who) for who in part.groups.values()] == wanted["sizes"]
    enough, finals = expected["jenks_first_k_above_0.9999"], part.scores[:, -1]
    assert finish(jenks(finals, enough - 1)).fit <= 0.9999 < finish(jenks(finals, enough)).fit


def check_contour_histograms(reference):
    for drawings, name in (
        (analysed(reference, 1).cohort.priors, "expected_exp1_cpdh"),
        (matrix(reference, "shapes", skip=1), "expected_shapes_cpdh"),
    ):
        for bars, wanted in zip(drawings, matrix(reference, name, skip=1), strict=True):
            centre, radius = enclosing_circle(np.arange(1, 41) + 1j * bars)
            close([centre.real, centre.imag, radius], wanted[:3], 1e-9, 1e-9)
            close(contour_histogram(bars).ravel(), wanted[3:], 0)


def check_distances_between_edge_case_shapes(reference):
    counts = np.array([contour_histogram(bars) for bars in matrix(reference, "shapes", skip=1)])
    costs, pairs = finish(aligned_costs(counts)), itertools.combinations(range(len(counts)), 2)
    for (a, b), wanted in zip(pairs, matrix(reference, "expected_shapes_pairs", 3), strict=True):
        turned = transport_cost(np.array([counts[a] - np.roll(counts[b], k, 1) for k in range(12)]))
        close([turned[0], turned.min(), costs[a, b]], 40 * wanted)


def check_experiment_2(reference):
    analysis, expected = analysed(reference, 2), document(reference, "expected_exp2")
    part, scores = analysis.parts["blocks"], rows(reference, "expected_exp2_scores")
    for effect in expected["mixed_anova_type3"]:
        same_test(analysis["ANOVA: " + effect["effect"].replace(":", " × ")], effect)
    mauchly, corrected = analysis["Mauchly’s test of sphericity"], expected["greenhouse_geisser"]
    close([mauchly.value, mauchly.p], list(expected["mauchly"].values()))
    for ours, theirs in (("block", "p_block"), ("condition × block", "p_interaction")):
        found = analysis[f"ANOVA, Greenhouse–Geisser: {ours}"]
        close([found.effect_size, found.p], [corrected["epsilon"], corrected[theirs]])
    for block, title in enumerate(("wide", "narrow", "bimodal", "Weibull"), 1):
        wanted = expected["pairwise"][title.lower()]
        close(part.columns[f"block{block}_final"], column(scores, title.lower()))
        same_test(analysis[f"break vs continuous: {title}"], wanted["pooled"])
        same_test(analysis[f"break vs continuous, Welch: {title}"], wanted["welch"])
        adjusted = analysis[f"break vs continuous, Holm: {title}"].p
        close(adjusted, expected["pooled_p_holm"][title.lower()])
        for condition in ("break", "continuous"):
            same_mean(part, f"Final accuracy, {title}, {condition}", wanted[condition])
    for row in rows(reference, "expected_exp2_heatmap"):
        close(part.maps[row["condition"]][int(row["trial"]) - 1], [row[b] for b in HEIGHTS])


def check_experiment_3(reference):
    analysis, expected = analysed(reference, 3), document(reference, "expected_exp3")
    parts, scores = analysis.parts, rows(reference, "expected_exp3_scores")
    parts["shuffles"].orders = matrix(reference, "exp3_permutations").astype(np.intp) - 1
    del parts["reliability"], parts["physics"]
    finish(analysis.computing())
    columns = {name: values for part in parts.values() for name, values in part.columns.items()}
    ours = {"binomial_prior1": "binomial_first_prior", "binomial_physical": "binomial_real_board"}
    for name in list(scores[0])[1:]:
        close(columns[ours.get(name, name)], column(scores, name))
    reliability, null = parts["reliability"], expected["null"]
    same_mean(reliability, "Similarity of a person’s two priors", expected["reliability"])
    same_mean(reliability, "Mean similarity in each re-pairing", null)
    assert (reliability.own > 0.5).sum() == expected["n_above_half"]
    close(analysis["Own second prior vs re-pairings"].p, null["p"])
    same_test(analysis["Reliability with confidence"], expected["pearson"])
    for when in ("first", "final"):
        same_mean(
            parts["equilibrium"], f"{when} drawing, uniform reference", expected[f"uniform_{when}"]
        )
    same_test(analysis["Final vs first: uniform reference"], expected["paired_final_vs_first"])
    same_test(
        analysis["Final drawing: uniform vs binomial"], expected["paired_uniform_vs_binomial"]
    )
    for name, theirs in (("First prior", "prior1"), ("Real-board drawing", "physical")):
        test, wanted = f"{name} to binomial vs re-pairings", expected[f"{theirs}_vs_null"]
        same_test(analysis[test], wanted["one_sample"], shift=null["mean"])
        same_test(analysis[f"{test}, Welch"], wanted["welch"])
    close(parts["growth"].trial_means, matrix(reference, "expected_exp3_mean_curve")[:, 1])
    fitted = [found.value for found in parts["growth"].findings]
    textbook = expected["gompertz_textbook"]["estimate"]["lambda"]
    close(fitted, [*expected["gompertz"]["estimate"].values(), textbook], 1e-4)


def check_our_re_pairings_centre_on_the_exact_mean(reference):
    (analysis,) = analyse(analysed(reference, 3).cohort.runs, seed=7).experiments
    null, wanted = analysis.parts["reliability"].null, document(reference, "expected_exp3")["null"]
    close(null.mean(), wanted["exact_mean"], 0, 4 * wanted["sd"] / 1000**0.5)
    close(null.std(), wanted["sd"], 0.15)


def check_learning_curves(reference):
    first, second, third = (analysed(reference, number).parts for number in (1, 2, 3))
    cases = {
        "exp1_smooth": first["scores"].smooth,
        "exp1_uniform_group": first["scores"].smooth[first["by_eye"].groups["Uniform"]],
        "exp2_break": second["scores"].smooth[second["blocks"].groups["break"]],
        "exp2_continuous": second["scores"].smooth[second["blocks"].groups["continuous"]],
        "exp3_uniform": third["scores"].smooth,
    }
    expected = rows(reference, "expected_loess")
    summaries = {row["case"]: row for row in rows(reference, "expected_loess_summary")}
    for name, scores in cases.items():
        x, fit, low, high = (
            column([row for row in expected if row["case"] == name], part)
            for part in ("x", "fit", "low", "high")
        )
        pooled, across = (finish(learning_curve(scores, band)) for band in ("pooled", "people"))
        close([pooled.trial, pooled.fit, across.fit], [x, fit, fit])
        close(pooled.high - pooled.low, high - low, 2e-3)
        # R approximates delta1 for so many points. With our exact one, the errors agree fully.
        trials = np.tile(np.arange(1.0, scores.shape[1] + 1), len(scores))
        ours = finish(loess(trials, scores.ravel(), pooled.trial, 0.1))
        se = column([row for row in expected if row["case"] == name], "se")
        close(ours.se * (ours.delta1 / float(summaries[name]["delta1"])) ** 0.5, se, 1e-6)


def check_every_published_test_is_quoted(reference):
    quoted = [text for part in PUBLISHED.values() for text in part.values()]
    for row in rows(reference, "paper_statistics"):
        p = row["reported_p"].replace("<", "< ").replace(">=", "≥ ")
        text = f"p {p}" if " " in p else f"p = {p}"
        if row["statistic"]:
            df = ", ".join(filter(None, (row["df1"], row["df2"])))
            value = f"{float(row['value']):.2f}".replace("-", "−")
            text = f"{row['statistic']}({df}) = {value[row['statistic'] == 'r' :]}, {text}"
        assert any(quote.endswith(text) for quote in quoted), text
