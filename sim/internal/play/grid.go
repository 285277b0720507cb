package play

import (
	"math"
	"slices"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/engine"
	"github.com/tableodds/tableodds/sim/internal/play/game"
	"github.com/tableodds/tableodds/sim/internal/play/tree"
)

// A grid holds the picks of a site whose player sees only a few small numbers, so that a trial
// finds its pick by arithmetic, as quickly as it would work out a habit.
type grid struct {
	site    *game.Site
	table   ir.Table
	lengths []int // of each thing seen: 0 for a word, or else that of a list
	words   []int64
	picks   []uint8
	unfit   bool
}

// The limits of a grid, and of the game whose states are gone through to make one.
const maxCells, maxGridded = 8 << 20, 4 << 20

// grids makes one for each site that can have one.
func (p *Play) grids() map[*ir.Table]*grid {
	grids := map[*ir.Table]*grid{}
	for _, policy := range p.policies {
		if policy.learns || policy.solver.States() > maxGridded {
			continue
		}
		byPoint := map[*game.Point][]*grid{}
		for table, site := range policy.sites {
			if !site.Stacked {
				grids[table] = &grid{site: site, table: ir.Table{Name: table.Name}}
				byPoint[site.Point] = append(byPoint[site.Point], grids[table])
			}
		}
		r := policy.readers.Get().(*reader)
		for at, state := range policy.solver.All() {
			for _, g := range byPoint[policy.solver.PointAt(at)] {
				if !g.unfit {
					policy.solver.Describe(at, &r.situation)
					g.add(r, state.Pick)
				}
			}
		}
	}
	for table, g := range grids {
		if g.unfit || !g.fill() {
			delete(grids, table)
		}
	}
	return grids
}

// add takes in the situation that a reader holds, if it is at the grid's site.
func (g *grid) add(r *reader, pick game.Code) {
	if r.situation.Len() != len(g.site.Callers)+1 {
		return
	}
	start, seen := len(g.words), 0
	for i := range r.situation.Len() {
		point := r.Inspect(r.situation.Key(i))
		if i < len(g.site.Callers) && point != g.site.Callers[i] {
			g.words = g.words[:start]
			return
		}
		for _, part := range point.Parts {
			value := r.Peek(part)
			if len(g.picks) == 0 {
				g.lengths = append(g.lengths[:seen], len(value.Items))
			}
			if part.Type.Kind != ir.List {
				g.words = append(g.words, value.N)
			} else if g.unfit = !part.Need.Ordered || !tree.IsWord(part.Type.Item) || len(value.Items) != g.lengths[seen]; g.unfit {
				return
			} else {
				g.words = engine.Flatten(g.words, value, part.Type)
			}
			seen++
		}
	}
	answer := 1 + r.Answer(g.site.Point, pick)
	g.picks, g.unfit = append(g.picks, uint8(answer)), answer > math.MaxUint8
}

// fill lays the picks out, and reports whether they fit.
func (g *grid) fill() bool {
	if len(g.words) == 0 {
		return false
	}
	t, width, cells := &g.table, len(g.words)/len(g.picks), int64(1)
	t.Low = slices.Clone(g.words[:width])
	high := slices.Clone(t.Low)
	for i, word := range g.words {
		t.Low[i%width], high[i%width] = min(t.Low[i%width], word), max(high[i%width], word)
	}
	for i, low := range t.Low {
		if uint64(high[i]-low) >= maxCells || cells*(high[i]-low+1) > maxCells {
			return false
		}
		t.Size, cells = append(t.Size, high[i]-low+1), cells*(high[i]-low+1)
	}
	t.Cells = make([]uint8, cells, cells+3) // machine code reads four at a time, and would otherwise need a copy
	for i, pick := range g.picks {
		var cell int64
		for j, word := range g.words[i*width:][:width] {
			cell = cell*t.Size[j] + word - t.Low[j]
		}
		t.Cells[cell] = pick
	}
	g.words, g.picks = nil, nil
	return true
}

// lookup makes the expression that tries the grid first, and then the Lookup n.
func (g *grid) lookup(b tree.Builder, n *ir.Node) *ir.Node {
	var args, statements []*ir.Node
	var fits *ir.Node
	for i, seen := range n.Args {
		if seen.Type.Kind != ir.List {
			args = append(args, seen)
			continue
		}
		length := b.Int(int64(g.lengths[i]))
		if same := b.Test(ir.Eq, b.Sum(ir.Len, seen), length); fits == nil {
			fits = same
		} else {
			fits = b.Test(ir.And, fits, same)
		}
		args = append(args, length)
		for place := range int64(g.lengths[i]) {
			args = append(args, b.Item(seen, b.Int(place+1)))
		}
	}
	found := lookup(b, &g.table, args...)
	if fits != nil {
		found = b.Sum(ir.If, fits, found, b.Int(0))
	}
	found = b.Let(&statements, found)
	return b.After(append(statements, b.When(b.Test(ir.Eq, found, b.Int(0)), b.Do(ir.Set, found, n))), found)
}
