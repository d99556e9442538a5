"""The methods and results, as paragraphs for a paper. They say only what was computed."""

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np

from fa_model.notices import InputError, Severity
from fa_model.phrases import counted, decimal, listing
from fa_model.report import stability as stability_report
from fa_model.report.references import Bibliography
from fa_model.report.sections import Report
from fa_model.report.table import NUMBER, PERCENT
from fa_model.rotation import normalizes
from fa_model.version import YEAR, __version__

Sentences = Iterator[str]

_EXTRACTIONS = {
    "ml": "maximum likelihood",
    "minres": "minimum residual factoring",
    "paf": "iterated principal axis factoring",
}
_ROTATIONS = {
    "oblimin": ("direct oblimin", "γ = 0"),
    "promax": ("promax", "power 4"),
    "geomin": ("geomin", "ε = .01"),
    "bifactor": ("bi-quartimin bifactor", ""),
}
_CRITERIA = {
    "parallel": "parallel analysis",
    "parallel_reduced": "parallel analysis of the reduced matrix",
    "empirical_kaiser": "the empirical Kaiser criterion",
    "map": "the minimum average partial test",
    "hull": "the Hull method",
    "bic": "the BIC",
    "lr_not_rejected": "the sequence of likelihood-ratio tests",
}
_PRESETS = {"spss": "SPSS", "psych": "the R package psych"}
_SCORES = {"regression": "regression", "bartlett": "Bartlett", "tenberge": "ten Berge"}
_CAVEATS = ("no_factor", "not_converged", "rotation_not_converged", "heywood", "thin_factor")
_MOST_NAMED = 12


class Prose:
    """`labels` gives the "Table 2" or "Figure 1" of each key that the paper holds."""

    def __init__(self, report: Report, labels: Mapping[str, str], works: Bibliography) -> None:
        self.report, self.result, self.options = report, report.result, report.result.options
        self.labels, self.cite = labels, works.cite
        self.noun = self.result.noun

    def method(self) -> list[str]:
        return _paragraphs([self._data, self._extraction, self._rotation, self._conventions])

    def results(self) -> list[str]:
        return [
            *_paragraphs([self._adequacy, self._retention], [self._trail]),
            *_paragraphs([self._solution, self._fit], [self._flags, self._caveats]),
            *_paragraphs([self._scales], [self._stability]),
        ]

    def _see(self, *keys: str) -> str:
        return f" (see {found})" if (found := self._exhibits(keys)) else ""

    def _exhibits(self, keys: Iterable[str]) -> str:
        """'Tables 1 and 3 and Figure 2'."""
        found = [self.labels[key].split() for key in keys if key in self.labels]
        phrases = []
        for kind in ("Table", "Figure"):
            if numbers := sorted((n for k, n in found if k == kind), key=lambda n: n[0] == "A"):
                phrases.append(f"{kind}{'s' * (len(numbers) > 1)} {listing(numbers, most=20)}")
        return " and ".join(phrases)

    # Method

    def _data(self) -> Sentences:
        result, options, analysis = self.result, self.options, self.result.analysis
        model = "principal component" if options.method == "pca" else "exploratory factor"
        start = f"We ran {'a' if options.method == 'pca' else 'an'} {model} analysis"
        start += f" of {_spelled(len(result.items), 'item')} in Latens {__version__} ({YEAR})"
        if not analysis.has_answers:
            kind = "correlation" if analysis.correlations.deviations is None else "covariance"
            yield f"{start}, from their {kind} matrix (N = {result.n:,})."
            return
        kind = "polychoric" if options.correlation == "polychoric" else options.label("correlation")
        basis = "covariances" if analysis.decomposes_covariances else f"{kind} correlations"
        yield f"{start}, based on {basis}{self.cite(options.correlation)}."
        everyone, eligible = len(result.dataset.kept), int(result.dataset.kept.sum())
        if eligible < everyone:
            yield f"Of the {everyone:,} records in the file, {eligible:,} were eligible."
        if options.sample == "half":
            yield (
                f"We explored a random half of the {eligible:,} respondents "
                f"(n = {analysis.rows.sum():,}) and set the rest aside."
            )
        yield self._missing_answers()

    def _missing_answers(self) -> str:
        analysis, n = self.result.analysis, self.result.n
        sample = int(analysis.rows.sum())
        if not analysis.descriptives.missing.any():
            return f"No answer was missing (N = {n:,})."
        if self.options.missing == "listwise":
            lost = counted(sample - n, "respondent")
            return f"Listwise deletion removed {lost} with a missing answer, leaving N = {n:,}."
        if self.options.missing == "em":
            return (
                f"Missing answers were handled with the EM algorithm{self.cite('em')}, N = {n:,}."
            )
        low, high = analysis.correlations.pair_n
        return (
            f"Missing answers were deleted pairwise, leaving {low:,} to {high:,} respondents for "
            f"each correlation (harmonic mean N = {n:,})."
        )

    def _extraction(self) -> Sentences:
        method, starts = self.options.method, self.result.extraction.starts
        if method in _EXTRACTIONS:
            search = f", keeping the best solution from {starts:,} starts" * (starts > 1)
            search += ", from the conventional start alone" * (self.options.starts == 1)
            yield f"Factors were extracted by {_EXTRACTIONS[method]}{self.cite(method)}{search}."

    def _rotation(self) -> Sentences:
        result, options = self.result, self.options
        if options.rotation == "none" or result.factors == 1:
            yield "The solution was not rotated."
            return
        if options.rotation == "triangular":
            yield "The loadings were identified by setting those above the diagonal to zero."
            return
        name, setting = _ROTATIONS.get(options.rotation, (options.rotation, ""))
        kind = "oblique" if result.rotated.oblique else "orthogonal"
        kaiser = normalizes(options.rotation, options.normalize, options.preset)
        # A preset's own algorithm has no criterion value, and takes no random starts.
        searched = options.rotation_starts and result.rotated.criterion is not None
        starts = f" and with {counted(options.rotation_starts, 'random start')}" * bool(searched)
        yield (
            f"We applied an {kind} {name} rotation{self.cite(options.rotation, setting)} "
            f"{'with' if kaiser else 'without'} Kaiser normalisation{starts}."
        )
        if result.solution_count > 1:
            place = options.rotation_solution
            which = "the best" if place == 1 else f"the one ranked {place}"
            yield f"Of {result.solution_count} distinct rotated solutions, we report {which}."

    def _conventions(self) -> Sentences:
        options = self.options
        if options.preset:
            yield f"Computations followed the conventions of {_PRESETS[options.preset]}."
        units = "in the items' own units" if options.scaling == "raw" else "in standardized form"
        yield (
            f"Loadings are reported {units}{self._see('journal')}, and standardized loadings of "
            f"at least {decimal(options.salient)} in absolute value were regarded as salient."
        )
        yield f"The seed for all random draws was {options.seed}."
        yield f"{self.labels['settings']} lists every setting."

    # Results

    def _adequacy(self) -> Sentences:
        adequacy = self.result.analysis.adequacy
        text = f"The Kaiser–Meyer–Olkin measure of sampling adequacy{self.cite('kmo')}"
        text += f" was {decimal(adequacy.kmo)}"
        if adequacy.chi_square is not None and adequacy.p_value is not None:
            verdict = "significant" if adequacy.p_value < 0.05 else "not significant"
            test = _test(adequacy.chi_square, adequacy.df, adequacy.p_value)
            text += f", and the test of sphericity{self.cite('tests')} was {verdict}, {test}"
        yield f"{text}."

    def _retention(self) -> Sentences:
        suggestions = self.report.choice.suggestions
        by_count: dict[int, list[str]] = {}
        for key, name in _CRITERIA.items():
            if (count := suggestions[key]) is not None:
                by_count.setdefault(count, []).append(name + self.cite(key))
        for count, names in by_count.items():
            who = listing(names, most=len(names))
            yield f"{who[0].upper()}{who[1:]} suggested {_spelled(count, 'factor')}."
        simulations = self.result.analysis.parallel(reduced=False).simulations
        yield (
            f"Parallel analysis compared each eigenvalue with the 95th percentile of "
            f"{simulations:,} random data sets{self._see('criteria', 'figure scree')}."
        )

    def _trail(self) -> Sentences:
        steps = self.options.dropped
        if not steps:
            return
        told = [
            f"{step.item}, flagged as {step.reason}" if step.reason else step.item for step in steps
        ]
        which = "; then ".join(told)
        if len(steps) > _MOST_NAMED:
            which = listing((step.item for step in steps), most=_MOST_NAMED)
        yield f"We removed {_spelled(len(steps), 'item')}{self._see('trail')}: {which}."
        yield f"All results refer to the remaining {_spelled(len(self.result.items), 'item')}."

    def _solution(self) -> Sentences:
        result = self.result
        shares = result.variance_explained["rotated_share"]
        see = self._see("journal", "variance", "figure bars", "figure path")
        yield (
            f"We retained {_spelled(result.factors, self.noun)}, which explained "
            f"{PERCENT.text(shares.sum())} of the items' total variance{see}."
        )
        if result.factors > 1 or any(result.given_names):
            sizes = [len(result.grouping.members(k)) for k in range(result.factors)]
            if self.options.rotation == "bifactor":
                sizes[0] = (np.abs(result.rotated.loadings[:, 0]) >= self.options.salient).sum()
            parts = [
                f"{name} ({counted(size, 'item')}, {PERCENT.text(share)})"
                for size, (name, share) in zip(sizes, shares.items(), strict=True)
            ]
            subject = "They were" if result.factors > 1 else "It was"
            yield f"{subject} {listing(parts, most=_MOST_NAMED)}."
        yield f"Standardized communalities {_range(result.shares)}."
        if result.rotated.oblique and result.factors > 1:
            between = result.rotated.factor_correlations[np.triu_indices(result.factors, 1)]
            plural = "s" * (len(between) > 1)
            yield f"The correlation{plural} between the {self.noun}s {_range(between)}."

    def _fit(self) -> Sentences:
        fit = self.result.fit
        srmr = f"SRMR = {decimal(fit.srmr, 3)}"
        if fit.chi_square is None or fit.p_value is None:
            yield f"Residual correlations gave {srmr}. {fit.withheld}"
            return
        indices = []
        if fit.rmsea is not None and fit.rmsea_low is not None and fit.rmsea_high is not None:
            limits = f"[{decimal(fit.rmsea_low, 3)}, {decimal(fit.rmsea_high, 3)}]"
            indices.append(f"RMSEA = {decimal(fit.rmsea, 3)}, 90% CI {limits}")
        named = {"TLI": fit.tli, "CFI": fit.cfi}
        indices += [f"{name} = {decimal(x, 3)}" for name, x in named.items() if x is not None]
        model = "the model" if self.options.method == "ml" else "the maximum likelihood model"
        verdict = "rejected" if fit.p_value < 0.05 else "did not reject"
        yield (
            f"The likelihood-ratio test with Bartlett's correction {verdict} exact fit of {model}, "
            f"{_test(fit.chi_square, fit.df or 0, fit.p_value)}; {', '.join(indices)}."
        )
        yield f"For the reported solution, {srmr}{self._see('fit', 'lr')}."

    def _flags(self) -> Sentences:
        options, flags = self.options, self.result.grouping.flags
        findings = {
            "weak": "had no salient loading",
            "cross-loading": f"had a second loading of {decimal(options.cross_loading)} or more",
            "low communality": f"had a communality below {decimal(options.low_communality)}",
        }
        for flag, finding in findings.items():
            items = [
                item for item, own in zip(self.result.items, flags, strict=True) if flag in own
            ]
            if items:
                subject = _spelled(len(items), "item").capitalize()
                yield f"{subject} {finding} ({listing(items, most=_MOST_NAMED)})."

    def _caveats(self) -> Sentences:
        matrix_notices = self.result.analysis.correlations.notices
        for notice in self.result.notices:
            about_matrix = notice in matrix_notices and notice.severity >= Severity.ADVICE
            if notice.kind in _CAVEATS or about_matrix:
                yield notice.message

    def _scales(self) -> Sentences:
        result = self.result
        alphas = np.array([scale.alpha for scale in result.scales if np.isfinite(scale.alpha)])
        omegas = np.array([scale.omega for scale in result.scales if np.isfinite(scale.omega)])
        if len(alphas):
            keyed = any(scale.reverse_keyed for scale in result.scales)
            text = f"For the scale formed by the items of each {self.noun}"
            text += ", with negatively loading items reversed" * keyed
            text += f", coefficient α{self.cite('alpha')} {_range(alphas)}"
            if len(omegas):
                text += f" and total ω{self.cite('omega')} {_range(omegas)}"
            yield f"{text}{self._see('scales')}."
        if self.options.method != "pca":
            method = self.options.score_method
            yield (
                f"The determinacy of {_SCORES[method]} factor scores{self.cite(method)} "
                f"{_range(result.determinacy.to_numpy())}."
            )

    def _stability(self) -> Sentences:
        stability = self.report.stability
        yield from stability_report.sentences(stability, self.result)
        keys = [table.key for table in stability_report.tables(stability, self.result)]
        keys += [f"figure {plot.key}" for plot in stability_report.figures(stability, self.result)]
        if keys:
            yield f"Details are in {self._exhibits(keys)}."


def _paragraphs(*paragraphs: list[Callable[[], Sentences]]) -> list[str]:
    texts = [" ".join(s.strip() for part in parts for s in _said(part)) for parts in paragraphs]
    return [text for text in texts if text]


def _said(part: Callable[[], Sentences]) -> list[str]:
    """What cannot be computed for these data is not spoken of; its table gives the reason."""
    try:
        return list(part())
    except InputError:
        return []


def _spelled(count: int, noun: str) -> str:
    """APA writes out the numbers below 10."""
    words = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
    return (
        counted(count, noun).replace(str(count), words[count], 1)
        if count < 10
        else counted(count, noun)
    )


def _range(values: np.ndarray) -> str:
    low, high = decimal(values.min()), decimal(values.max())
    return f"was {low}" if len(values) == 1 else f"ranged from {low} to {high}"


def _test(chi_square: float, df: int, p_value: float) -> str:
    p = "p < .001" if p_value < 0.001 else f"p = {decimal(p_value, 3)}"
    return f"χ²({df}) = {NUMBER.text(chi_square)}, {p}"
