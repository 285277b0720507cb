package fast

import (
	"cmp"
	"context"
	"slices"

	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/graph"
	"github.com/tableodds/tableodds/sim/internal/machine"
	"github.com/tableodds/tableodds/sim/internal/prob"
	"github.com/tableodds/tableodds/sim/internal/rng"
	"github.com/tableodds/tableodds/sim/internal/words"
)

// A table must stay in the processor's nearer caches, or a miss costs more than
// the dice that it saves. One that saves a whole pool or loop can afford some.
const (
	leastDraws    = 6 // that a table must save, as lanes roll dice faster than they look things up
	maxInputs     = 8
	maxCells      = 1 << 14
	maxTableWords = 1 << 15
	maxPoolWords  = 1 << 18
)

// usage is the inputs with which pilot trials entered a region.
type usage struct {
	inputs  words.Table
	visits  []int64 // by inputs
	total   int64
	draws   int64  // made inside it, in all
	entered uint16 // the count of the dice as it was last entered
}

// buildTables gives compiled code a table for each region whose inputs take few
// enough values. Pilot trials, on a stream of their own and never counted, show which.
func buildTables(e *graph.Explorer, trials, maxSteps int64) []*machine.Table {
	usages, played := pilot(e, trials, maxSteps)
	tables := make([]*machine.Table, len(usages))
	// Inner regions come later in the code. They are cheaper, and serve the outer ones.
	for i, u := range slices.Backward(usages) {
		if u != nil && u.total > 0 {
			tables[i] = buildTable(e, int32(i), u, max(1, trials/played))
		}
	}
	return tables
}

// pilotMachine returns a machine for trials that are never counted.
func pilotMachine(ctx context.Context, c *code.Code, maxSteps int64) *machine.Machine {
	m, stream := machine.New(ctx, c, maxSteps, c.Boxes, c.Boxes), rng.ForBlock(0, [32]byte{}, -1)
	dice := make([]rng.Trial, 1)
	stream.Seed(dice)
	m.Dice = &dice[0]
	return m
}

// typicalSteps plays a few trials to see how long they are. It stops counting at longest steps.
func typicalSteps(ctx context.Context, c *code.Code, maxSteps int64) (steps int64) {
	const trials, longest = 4, 4096
	m := pilotMachine(ctx, c, min(maxSteps, longest))
	for range trials {
		m.Reset()
		m.Run(0)
		steps += min(m.Steps(), longest)
	}
	return steps / trials
}

func pilot(e *graph.Explorer, trials, maxSteps int64) (usages []*usage, played int64) {
	const mostTrials, visitCost = 4000, 4
	m := pilotMachine(e.Machine.Context, e.Code, min(maxSteps, e.Budget.Left/8))
	usages = make([]*usage, len(e.Code.Regions))
	for i, region := range e.Code.Regions {
		// Inputs are in ascending order, so a list would be the first.
		if n := len(region.Inputs); n == 0 || n <= maxInputs && int(region.Inputs[0]) >= e.Code.Lists {
			usages[i] = new(usage)
		}
	}
	var inputs []int64
	var work int64
	m.Visit = func(mark *code.Instr) {
		region, u := mark.N, usages[mark.N]
		if u == nil {
			return
		}
		if mark.Op == code.Join {
			u.draws += int64(m.Dice.Counter - u.entered)
			return
		}
		u.entered = m.Dice.Counter
		inputs, work = m.Encode(inputs[:0], e.Code.Regions[region].Inputs), work+visitCost
		i, added := u.inputs.Add(inputs)
		if added {
			u.visits = append(u.visits, 0)
		}
		u.visits[i]++
		if u.total++; len(u.visits) > maxCells/4 {
			usages[region] = nil
		}
	}
	e.Budget.Within(e.Budget.Left/4, func() {
		for more := true; more; more = e.Budget.Spend(work) && played < min(mostTrials, trials/64, 200+trials/8000) {
			m.Reset()
			work = visitCost
			if _, stop := m.Run(0); stop == machine.Failed {
				work = e.Budget.Left + 1
			}
			work, played = work+2*m.Steps(), played+1
		}
	})
	return usages, played
}

// buildTable returns nil unless a table would serve most visits. Each pilot visit
// stands for so many in the run.
func buildTable(e *graph.Explorer, index int32, u *usage, scale int64) *machine.Table {
	region := &e.Code.Regions[index]
	if setsList := len(region.Outputs) > 0 && int(region.Outputs[0]) < e.Code.Lists; u.draws < leastDraws*u.total || setsList && u.draws < 8*leastDraws*u.total {
		return nil
	}
	room := maxTableWords
	if u.draws > 4*leastDraws*u.total {
		room = maxPoolWords
	}
	order := make([]int, len(u.visits))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(u.visits[b], u.visits[a]) })
	low, size, chosen := likeliestBox(u, order)
	table := machine.NewTable(low, size)
	var served, sure int64
	for _, i := range chosen {
		if !e.Budget.Spend(1) || u.visits[i]*scale < 64 {
			break
		}
		e.Machine.Decode(u.inputs.At(i), region.Inputs)
		odds := e.RegionOdds(index)
		if odds != nil && len(table.Data)+tableWords(odds) <= room+maxCells {
			table.Set(u.inputs.At(i), odds)
			if served += u.visits[i]; len(odds.Odds) == 1 {
				sure += u.visits[i]
			}
		}
	}
	// Inputs seen only once estimate, as Good and Turing did, the share never seen.
	for _, visits := range u.visits {
		if visits == 1 && len(u.visits) > 1 {
			served--
		}
	}
	// A region that seldom has anything to roll is soon over without a table.
	if 4*served < 3*u.total || 4*sure > 3*served {
		return nil
	}
	return table
}

func tableWords(odds *prob.Dist) int { return len(odds.Odds) * (6 + len(odds.Row(0))) }

// likeliestBox takes inputs in order for as long as the cells round them all are not too many.
func likeliestBox(u *usage, order []int) (low, size []int64, chosen []int) {
	low, high := slices.Clone(u.inputs.At(order[0])), slices.Clone(u.inputs.At(order[0]))
	for _, i := range order {
		cells := uint64(1)
		for j, input := range u.inputs.At(i) {
			width := min(uint64(max(high[j], input)-min(low[j], input)), maxCells) + 1
			cells = min(cells*width, maxCells+1)
		}
		if cells > maxCells {
			continue
		}
		for j, input := range u.inputs.At(i) {
			low[j], high[j] = min(low[j], input), max(high[j], input)
		}
		chosen = append(chosen, i)
	}
	for j := range low {
		size = append(size, high[j]-low[j]+1)
	}
	return low, size, chosen
}
