// Package fast is the default engine.
//
// It explores the likeliest states of a rule once, within a budget of counted work,
// and walks trials through them. A trial that reaches the frontier carries on in
// compiled code, where the regions met most often are still one draw each. The plan
// depends only on the program and the number of trials.
package fast

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/batch"
	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/engine"
	"github.com/tableodds/tableodds/sim/internal/graph"
	"github.com/tableodds/tableodds/sim/internal/plain"
	"github.com/tableodds/tableodds/sim/internal/prob"
)

// Budgets overrides the engine's own choices, so that tests can force every path.
type Budgets struct {
	GraphWork, TableWork int64      // budgets, as in prob.Budget
	KeepGraph            bool       // even if nearly every trial leaves it
	Path                 batch.Path // as in batch.Plan
	Played               *[batch.Single + 1]atomic.Int64
}

// Each budget is a small part of what the trials would take in compiled code. It has
// to be, as one worker spends it while the others wait.
const (
	leastWork = 100_000
	mostWork  = 20_000_000
	maxBytes  = 48 << 20
)

// New makes the plan for a run of so many trials in all.
func New(ctx context.Context, p *ir.Program, trials, maxSteps int64) (engine.Plan, error) {
	const trialsPerUnit, stepsPerUnit = 4, 256
	c, err := code.Compile(p, code.Playing)
	if err != nil { // the plain engine needs no slot for each field
		return plain.New(p, maxSteps), nil
	}
	work := min(leastWork+trials/trialsPerUnit, mostWork)
	forLongTrials := min(trials, mostWork) * typicalSteps(ctx, c, maxSteps) / stepsPerUnit
	return newPlan(ctx, c, trials, maxSteps, Budgets{GraphWork: work, TableWork: min(work+forLongTrials, mostWork)})
}

// NewWithin is New with the choices given.
func NewWithin(ctx context.Context, p *ir.Program, trials, maxSteps int64, budgets Budgets) (engine.Plan, error) {
	c, err := code.Compile(p, code.Playing)
	if err != nil {
		return nil, err
	}
	return newPlan(ctx, c, trials, maxSteps, budgets)
}

func newPlan(ctx context.Context, c *code.Code, trials, maxSteps int64, budgets Budgets) (engine.Plan, error) {
	explorer := graph.NewExplorer(ctx, c, graph.Limits{
		Work: budgets.GraphWork, RegionWork: mostWork / 8, Bytes: maxBytes, Steps: maxSteps, ForDrawing: true,
	})
	plan := &plan{graph: explorer.Start(), maxSteps: maxSteps}
	plan.compiled = batch.Plan{Code: c, MaxSteps: maxSteps, Path: budgets.Path, Played: budgets.Played}
	// If most trials end in compiled code anyway, it is quicker than thinly used states.
	if plan.beyond = grow(plan.graph, trials); prob.Ratio(1, 2).Less(plan.beyond) && !budgets.KeepGraph {
		plan.graph, plan.beyond = nil, prob.One
	}
	if ctx.Err() == nil && !plan.beyond.Less(prob.Ratio(1, 64)) {
		explorer.Renew(budgets.TableWork)
		plan.compiled.Tables = buildTables(explorer, trials, maxSteps)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if plan.graph != nil {
		plan.layOut()
	}
	return plan, nil
}

// grow explores the likeliest states first, down to those that too few trials
// reach to repay the work. It returns the share of trials that pass the frontier.
func grow(g *graph.Graph, trials int64) prob.P {
	const trialsPerOutcome = 8 // at fewer, compiled code is done sooner than exploring
	least := prob.Ratio(trialsPerOutcome, max(trials, 256))
	growth := graph.Growth{Threshold: prob.Ratio(1, 1024), PerOutcome: true, Work: g.Budget.Left}
	flow := g.Flow()
	for more := true; more && !g.Frontier(flow, graph.Open).IsZero(); {
		if more = least.Less(growth.Threshold); !more {
			growth.Threshold = least
		}
		more = g.Grow(flow, growth) == graph.Done && more
		flow = g.Flow()
		growth.Threshold = growth.Threshold.Mul(prob.Ratio(1, 16))
	}
	return g.Frontier(flow, graph.Open).Add(g.Frontier(flow, graph.Stuck)).Add(flow.Lost)
}

type plan struct {
	graph    *graph.Graph // nil if every trial starts in compiled code
	beyond   prob.P       // the share of trials that leave the graph
	maxSteps int64
	stops    []stop // the graph's states, in an order in which trials move forwards
	loops    []span
	compiled batch.Plan
}

// Explain describes the plan for so many trials: its instructions, regions, states and tables.
func Explain(ctx context.Context, program *ir.Program, trials, maxSteps int64) (string, error) {
	made, err := New(ctx, program, trials, maxSteps)
	p, compiled := made.(*plan)
	if !compiled {
		return "This rule is too large to compile, so the plain engine plays it.\n", err
	}
	text := fmt.Sprintf("Instructions and regions\n%v\n", p.compiled.Code)
	if p.graph != nil {
		text += fmt.Sprintf("States\n%v\n", p.graph)
	}
	text += fmt.Sprintf("Plan\n%.3g%% of trials are played in compiled code.\n", 100*p.beyond.Float())
	for region, table := range p.compiled.Tables {
		if table != nil {
			text += fmt.Sprintf("There, region %d is one draw from a table of %d words.\n", region, len(table.Data))
		}
	}
	return text, nil
}

// A stop is a state, laid out for walking.
type stop struct {
	state int32
	kind  graph.Kind
	cuts  []uint64 // as in prob.Dist.Cuts
	next  []int32  // stops
}

// A span is the stops of a group that loops.
type span struct{ from, to int }

func (p *plan) layOut() {
	g := p.graph
	places := make([]int32, len(g.States))
	for group := range g.Groups() {
		if group.Loops {
			p.loops = append(p.loops, span{len(p.stops), len(p.stops) + len(group.States)})
		}
		for _, state := range group.States {
			places[state] = int32(len(p.stops))
			p.stops = append(p.stops, stop{state: state, kind: g.States[state].Kind})
		}
	}
	cuts, edges := map[*prob.Dist][]uint64{}, make([]int32, 0, len(g.Edges))
	for i := len(p.stops) - 1; i >= 0; i-- {
		s := &p.stops[i]
		if s.kind != graph.Draws {
			continue
		}
		// A step into a region is no help if it only leads to a hand-off: compiled code
		// may have a table for the region, but must come to it from the outside.
		if next := g.Next(s.state); len(next) == 1 {
			if kind := p.stops[places[next[0]]].kind; kind == graph.Open || kind == graph.Stuck {
				s.kind = graph.Open
				continue
			}
		}
		odds, first := g.States[s.state].Odds, len(edges)
		if cuts[odds] == nil {
			cuts[odds] = odds.Cuts()
		}
		for _, next := range g.Next(s.state) {
			edges = append(edges, places[next])
		}
		s.cuts, s.next = cuts[odds], edges[first:]
	}
	for _, s := range p.stops {
		if s.kind == graph.Open || s.kind == graph.Stuck {
			if pc, _, _ := g.Values(s.state); !slices.Contains(p.compiled.Entries, pc) {
				p.compiled.Entries = append(p.compiled.Entries, pc)
			}
		}
	}
}
