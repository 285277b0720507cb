package batch

import (
	"context"
	"slices"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/engine"
	"github.com/tableodds/tableodds/sim/internal/lanes"
	"github.com/tableodds/tableodds/sim/internal/machine"
	"github.com/tableodds/tableodds/sim/internal/rng"
	"github.com/tableodds/tableodds/sim/internal/words"
)

// A word is what a lane holds. Two that are within a Program's Limit can be added in it.
type word interface{ int16 | int32 }

// A lane is a trial's place in its batch.
type lane = uint16

// A fate is what became of a trial in its lane.
type fate uint8

const (
	discarded fate = iota
	finished
	ejected
)

// A grid is the memory of a batch, with the work on it that every back end leaves to the machine.
type grid[T word] struct {
	*lanes.Program
	cells  []T
	lanes  int
	pitch  int // from a cell to the one below it
	limit  T
	dice   [4][]uint16 // the fields of each lane's rng.Trial
	trials int         // in the batch
	loaded []lane
	fates  [maxLanes]fate
	fuel   int64 // the steps that the longest trial may still take
	tables []*machine.Table

	ctx      context.Context
	maxSteps int64
	helper   *machine.Machine
	rolled   rng.Trial        // its dice
	boxes    words.Table      // the helper's own
	operands [][2][]code.Slot // by instruction in Code: what it reads and writes, less constants
	tasks    []task           // likewise
	memos    [1 << 10]memo[T]
	places   [maxLanes]int64 // in a table, by lane
	answers  map[question]*[]T
	flat     []int // where the rows of the result start, if it is only words
	result   []int64
	columns  [][]T
}

// A question is one that a BoxLen or an InBox asks of every box.
type question struct {
	op code.Op
	n  int64
}

// A backEnd runs batches in a grid.
type backEnd interface {
	size() int
	begin(ctx context.Context, dice []rng.Trial, canStart bool)
	load(first, end int, from *machine.Machine, slots []code.Slot)
	run(pc int32) error
	deliver(first, end int, sink engine.Sink) (ejected int, err error)
}

func (g *grid[T]) init(p *lanes.Program, plan *Plan) {
	g.Program, g.limit = p, T(p.Limit)
	g.tables, g.maxSteps, g.answers = plan.Tables, plan.MaxSteps, map[question]*[]T{}
	g.tasks = make([]task, len(p.Code.Instrs))
	g.helper = machine.New(context.Background(), p.Code.Code, plan.MaxSteps, p.Code.Boxes, &g.boxes)
	g.helper.Tables, g.helper.Dice, g.operands = plan.Tables, &g.rolled, make([][2][]code.Slot, len(p.Code.Instrs))
}

// use gives the grid its memory.
func (g *grid[T]) use(cells []T, count, pitch int) {
	g.cells, g.lanes, g.pitch, g.flat, g.result = cells, count, pitch, nil, nil
	for _, c := range g.Constants {
		for l := range count {
			*g.cell(c.Row, lane(l)) = T(c.Value)
		}
	}
	flat := true
	code.Leaves(g.Code.Program.Funcs[0].Result, func(leaf *ir.Type) { flat = flat && leaf.Kind < ir.List })
	if finish := &g.Code.Instrs[g.Instrs[len(g.Instrs)-1].Source]; flat && finish.Op == code.Finish && g.allFit(finish.In...) {
		for _, s := range finish.In {
			g.flat, g.result = append(g.flat, int(g.Words[s])*pitch), append(g.result, 0)
		}
	}
}

func (g *grid[T]) size() int { return g.lanes }

func (g *grid[T]) cell(r lanes.Row, l lane) *T { return &g.cells[int(r)*g.pitch+int(l)] }

// current returns where a row is now, as it may be one that moves.
func (g *grid[T]) current(r lanes.Row) lanes.Row {
	if r >= 0 {
		return r
	}
	moving := &g.Moving[^r]
	return moving.List.Word(int(*g.cell(moving.Place, 0))-1, moving.Word)
}

func (g *grid[T]) diceOf(l lane) rng.Trial {
	return rng.Trial{A: g.dice[0][l], B: g.dice[1][l], C: g.dice[2][l], Counter: g.dice[3][l]}
}

func (g *grid[T]) setDice(l lane, d rng.Trial) {
	g.dice[0][l], g.dice[1][l], g.dice[2][l], g.dice[3][l] = d.A, d.B, d.C, d.Counter
}

func (g *grid[T]) fits(n int64) bool { return -g.Limit < n && n < g.Limit }

// everyLane is in order.
var everyLane = func() (all [maxLanes]lane) {
	for l := range all {
		all[l] = lane(l)
	}
	return all
}()

// begin readies the grid for a batch, with a trial for each of some dice.
func (g *grid[T]) begin(ctx context.Context, dice []rng.Trial, canStart bool) {
	g.ctx, g.helper.Context, g.fuel = ctx, ctx, g.maxSteps-g.Steps
	a, b, c, counter := g.dice[0][:len(dice)], g.dice[1][:len(dice)], g.dice[2][:len(dice)], g.dice[3][:len(dice)]
	for l, d := range dice {
		a[l], b[l], c[l], counter[l] = d.A, d.B, d.C, d.Counter
	}
	g.trials = len(dice)
	clear(g.fates[:len(dice)])
	if g.loaded = append(g.loaded[:0], everyLane[:len(dice)]...); !canStart || g.fuel < 0 {
		g.loaded = g.loaded[:0]
		g.ejectEvery()
	}
	const staleBytes = 1 << 20
	if int64(g.helper.Boxes()) > min(g.Limit/2, 1<<16) || g.boxes.Used() > staleBytes {
		g.boxes.Reset()
		clear(g.memos[:])
		for _, answers := range g.answers {
			*answers = (*answers)[:0]
		}
		g.answerNewBoxes()
	}
	g.helper.Reset()
}

// load gives some lanes the slots of a machine.
func (g *grid[T]) load(first, end int, from *machine.Machine, slots []code.Slot) {
	for l := first; l < end; l++ {
		if !g.take(lane(l), from, slots) {
			g.fates[l] = ejected
			g.loaded = g.remaining(g.loaded)
		}
	}
}

// take copies slots from a machine to a lane, and reports whether they fit.
func (g *grid[T]) take(l lane, m *machine.Machine, slots []code.Slot) bool {
	for _, s := range slots {
		if int(s) >= len(g.Lists) {
			if *g.cell(g.current(g.Words[s]), l) = T(m.Words[s]); !g.fits(m.Words[s]) {
				return false
			}
			continue
		}
		if !g.takeList(l, g.Lists[s], m.Lists[s]) {
			return false
		}
	}
	return true
}

func (g *grid[T]) takeList(l lane, list *lanes.List, items []int64) bool {
	if len(items) > list.Cap*list.Stride {
		return false
	}
	*g.cell(list.Len, l) = T(uint32(len(items)) / uint32(list.Stride))
	at := int(list.First)*g.pitch + int(l)
	for _, n := range items {
		if g.cells[at], at = T(n), at+g.pitch; !g.fits(n) {
			return false
		}
	}
	return true
}

// give copies slots from a lane to the helper.
func (g *grid[T]) give(l lane, slots []code.Slot) {
	m := g.helper
	for _, s := range slots {
		if int(s) >= len(g.Lists) {
			m.Words[s] = int64(*g.cell(g.current(g.Words[s]), l))
			continue
		}
		list := g.Lists[s]
		size := int(*g.cell(list.Len, l)) * list.Stride
		items, at := slices.Grow(m.Lists[s][:0], size)[:size], int(list.First)*g.pitch+int(l)
		for i := range items {
			items[i], at = int64(g.cells[at]), at+g.pitch
		}
		m.Lists[s] = items
	}
}

func (g *grid[T]) ejectEvery() {
	for l := range g.lanes {
		g.fates[l] = ejected
	}
}

// abandon ends a batch in which some trial may be out of steps.
func (g *grid[T]) abandon() error {
	g.ejectEvery()
	return g.ctx.Err()
}

// eject ejects the lanes that are unfit, and returns the others.
func (g *grid[T]) eject(active []lane, unfit func(lane) bool) []lane {
	for _, l := range active {
		if unfit(l) {
			g.fates[l] = ejected
		}
	}
	return g.remaining(active)
}

// remaining drops the lanes that have been ejected.
func (g *grid[T]) remaining(active []lane) []lane {
	return slices.DeleteFunc(active, func(l lane) bool { return g.fates[l] == ejected })
}

const fewestInColumns = 4

// finishedFrom counts the lanes from one on that have all finished.
func (g *grid[T]) finishedFrom(first, end int) int {
	for i, f := range g.fates[first:end] {
		if f != finished {
			return i
		}
	}
	return end - first
}

// deliver gives a sink the results of some lanes, up to the first that was ejected. It returns that, or the end.
func (g *grid[T]) deliver(first, end int, sink engine.Sink) (int, error) {
	finish := g.Instrs[len(g.Instrs)-1].Source
	columnSink, takesColumns := sink.(engine.ColumnSink)
	for l := first; l < end; l++ {
		if columns, narrow := any(&g.columns).(*[][]int16); narrow && takesColumns && g.flat != nil {
			if run := g.finishedFrom(l, end); run >= fewestInColumns {
				g.columns = g.columns[:0]
				for _, start := range g.flat {
					g.columns = append(g.columns, g.cells[start+l:][:run])
				}
				if err := columnSink.AddColumns(*columns); err != nil {
					return l, err
				}
				l += run - 1
				continue
			}
		}
		switch {
		case g.fates[l] == ejected:
			return l, nil
		case g.fates[l] == discarded:
			continue
		case g.flat != nil:
			result, cells := g.result[:len(g.flat)], g.cells[l:]
			for i, start := range g.flat {
				result[i] = int64(cells[start])
			}
		default:
			reads, _ := g.operandsOf(finish)
			g.give(lane(l), reads)
			g.result = g.helper.Result(g.result[:0], finish)
		}
		if err := sink.Add(g.result, 1); err != nil {
			return l, err
		}
	}
	return end, nil
}
