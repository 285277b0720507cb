package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tableodds/tableodds/reports"
	"github.com/tableodds/tableodds/reports/workbench/internal/folder"
	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/sim"
)

// The most that one question may ask. Beyond them, an answer would not fit a page or a minute.
const (
	MaxTrials = 100_000_000
	MaxCases  = 2_500
)

// A Question is one view of one rule.
type Question struct {
	Source
	View     string       `json:"view"`
	Rule     string       `json:"rule"`
	Variants []string     `json:"variants"`
	Set      []Assignment `json:"set"`
	Exact    bool         `json:"exact"`
	Trials   int64        `json:"trials"`
	Seed     uint64       `json:"seed"` // 0 for the default

	Figure  string       `json:"figure"`  // of a chart, comparison or sensitivity
	Sweeps  []string     `json:"sweeps"`  // a chart's axes, or what to vary in a tuning
	OneIn   bool         `json:"oneIn"`   // of a chart
	Plot    reports.Plot `json:"plot"`    // of a chart or the league
	Against string       `json:"against"` // of a comparison
	Goals   []string     `json:"goals"`   // of a tuning
	Where   string       `json:"where"`   // of a trace
}

// A view is a command, and the calls that the command makes.
type view struct {
	command string
	plot    reports.Plot
	ask     func(*inquiry, context.Context) (*reports.Answer, error)
}

func viewNamed(name string) (view, bool) {
	v, known := map[string]view{
		"distribution": {"run", reports.Automatic, (*inquiry).odds},
		"at-least":     {"run", reports.AtLeast, (*inquiry).odds},
		"at-most":      {"run", reports.AtMost, (*inquiry).odds},
		"league":       {"run", reports.Automatic, (*inquiry).odds},
		"chart":        {"chart", reports.Automatic, (*inquiry).chart},
		"compare":      {"compare", reports.Automatic, (*inquiry).compare},
		"sensitivity":  {"sensitivity", reports.Automatic, (*inquiry).sensitivity},
		"tune":         {"tune", reports.Automatic, (*inquiry).tune},
		"trace":        {"trace", reports.Automatic, (*inquiry).trace},
	}[name]
	return v, known
}

// An inquiry is a question made ready for package sim.
type inquiry struct {
	Question
	sweep   sim.Sweep
	options sim.Options
	first   *rules.Case // the first variant, before any sweep
}

// Ask answers a question. The version is recorded in the answer.
func Ask(ctx context.Context, files *folder.Folder, q Question, version string) (*Answer, error) {
	view, known := viewNamed(q.View)
	if !known {
		return nil, fmt.Errorf("there is no view named %q", q.View)
	}
	if q.Trials < 1 || q.Trials > MaxTrials {
		return nil, errors.New("the workbench plays from 1 to 100 million trials of each case")
	}
	q.Seed = cmp.Or(q.Seed, sim.DefaultSeed)
	if q.Exact {
		q.Trials = sim.DefaultTrials
	}
	// A setting that is being varied is no longer held where its slider was left.
	q.Set = slices.DeleteFunc(slices.Clone(q.Set), func(set Assignment) bool {
		return slices.ContainsFunc(q.Sweeps, func(sweep string) bool { return strings.HasPrefix(sweep, set.Name+"=") })
	})
	chosen, targets, err := q.open(files)
	if err != nil {
		return nil, err
	}

	in := &inquiry{Question: q, sweep: sim.Sweep{Rules: chosen, Variants: q.Variants}}
	for _, set := range q.Set {
		in.sweep.Set = append(in.sweep.Set, rules.Assignment(set))
	}
	if err := in.checkSize(); err != nil {
		return nil, err
	}
	cases, err := in.sweep.Cases()
	if err != nil {
		return nil, err
	}
	in.first = cases[0]

	command := q.command(view, targets)
	in.options = sim.Options{Trials: q.Trials, Seed: q.Seed, Exact: q.Exact, Version: version, Command: command}
	if q.Figure != "" {
		in.options.Figures = []string{q.Figure}
	}
	drawn, err := view.ask(in, ctx)
	if err != nil {
		return nil, err
	}
	answer := &Answer{question: q, drawn: drawn, options: reports.Options{Plot: cmp.Or(view.plot, q.Plot), OneIn: q.OneIn}, command: command}
	if q.View != "league" {
		answer.inForce = valuesOf(in.first.Settings)
	}
	return answer, nil
}

// open finds the rules to run, and the targets that name them on the command line.
func (q Question) open(files *folder.Folder) ([]*rules.Rule, []string, error) {
	file, err := q.load(files)
	if err != nil {
		return nil, nil, err
	}
	if q.View == "league" {
		return openLeague(&rules.Loader{FS: q.view(files)}, entrant(file))
	}
	at := slices.IndexFunc(file.Rules, func(rule *rules.Rule) bool { return rule.Name == q.Rule })
	if at < 0 {
		return nil, nil, fmt.Errorf("%s has no rule named %q that can be run", file.Name, q.Rule)
	}
	return file.Rules[at : at+1], []string{file.Rules[at].Target}, nil
}

// checkSize refuses too many cases before any is bound.
func (in *inquiry) checkSize() error {
	rule := in.sweep.Rules[0]
	cases := max(len(in.Variants), 1)
	if slices.Contains(in.Variants, "all") {
		cases += len(rule.Variants)
	}
	for _, sweep := range in.Sweeps {
		name, span, _ := strings.Cut(sweep, "=")
		values, err := rule.Sweep(name, span)
		if err != nil {
			return err
		}
		if cases *= len(values); cases > MaxCases {
			break
		}
	}
	if cases > MaxCases {
		return fmt.Errorf("that is more than the %d cases that the workbench plays at once; narrow a span, or use the command line", MaxCases)
	}
	return nil
}

func (in *inquiry) odds(ctx context.Context) (*reports.Answer, error) {
	results, err := in.sweep.Run(ctx, in.options)
	if err != nil {
		return nil, err
	}
	return reports.Results(results), nil
}

func (in *inquiry) chart(ctx context.Context) (*reports.Answer, error) {
	in.sweep.Over = in.Sweeps
	results, err := in.sweep.Run(ctx, in.options)
	if err != nil {
		return nil, err
	}
	grid, err := results.Grid()
	if err != nil {
		return nil, err
	}
	return reports.Grid(grid), nil
}

func (in *inquiry) compare(ctx context.Context) (*reports.Answer, error) {
	results, err := in.sweep.Run(ctx, in.options)
	if err != nil {
		return nil, err
	}
	comparison, err := sim.Compare(results, in.Against)
	if err != nil {
		return nil, err
	}
	return reports.Comparison(comparison), nil
}

func (in *inquiry) sensitivity(ctx context.Context) (*reports.Answer, error) {
	ranked, err := sim.RankSettings(ctx, in.first, in.options)
	if err != nil {
		return nil, err
	}
	return reports.Sensitivity(ranked), nil
}

func (in *inquiry) tune(ctx context.Context) (*reports.Answer, error) {
	if len(in.Goals) == 0 || len(in.Sweeps) == 0 {
		return nil, errors.New("tuning needs a goal, such as P(lost) = 30%, and at least one setting to vary")
	}
	tuning, err := sim.Tune(ctx, in.first, in.Sweeps, in.Goals, in.options)
	if err != nil {
		return nil, err
	}
	return reports.Tuning(tuning), nil
}

// trace shows a trial that ends in a fault like any other: the rolls that led to it are what is wanted.
func (in *inquiry) trace(ctx context.Context) (*reports.Answer, error) {
	trial, err := sim.Trace(ctx, in.first, in.Where, in.options)
	if trial == nil {
		return nil, err
	}
	return reports.Trace(trial), nil
}
