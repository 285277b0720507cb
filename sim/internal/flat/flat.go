// Package flat rewrites compiled code for lanes, where every instruction saved is saved in each trial.
//
// Flat code has no regions, and need not keep states small. Nor need it tell one fault from
// another, or deal with a number past its limit: such a trial is ejected, and the machine plays it
// again from the code as it was compiled. What it must keep is each trial's rolls, in their order,
// and a count of steps that is no less than the machine's.
package flat

import (
	"fmt"
	"slices"

	"github.com/tableodds/tableodds/sim/internal/code"
)

// Code is flat code. Its rule has a Table for each region that is tabled, and an Entry wherever trials
// are handed over. The slots that are live at an Entry are among those that were, and mean the
// same. Functions stay as they are, for the machine to call.
type Code struct {
	*code.Code
	Limit int64 // every number that is worked out lies strictly between -Limit and Limit
	Maps  []Map
	Steps int64 // those that the machine counts, outside any loop, for instructions that have gone

	constants map[int64]code.Slot
	maps      map[string]int32
}

// A Map has a result for each of some consecutive numbers. Any other may give anything.
type Map struct {
	Low     int64
	Results []int64
}

// A pass is one step from compiled code to flat code.
type pass struct {
	name string
	run  func(*Code)
}

var (
	branchPasses = []pass{{"jump-threading", (*Code).threadJumps}, {"peephole", (*Code).peephole}}
	valuePasses  = slices.Concat([]pass{{"value-numbering", (*Code).numberValues}, {"conditions", (*Code).splitConditions}},
		branchPasses, []pass{{"if-conversion", (*Code).convertBranches}})

	// Each pass on values leaves work for the others, so they are run a few times.
	passes = slices.Concat(branchPasses, []pass{{"short-lists", (*Code).numberShortLists}, {"decks", (*Code).countTaken}}, valuePasses, valuePasses, valuePasses[:4],
		[]pass{{"loop-invariants", (*Code).hoistInvariants}})
)

// longest is the most instructions that the passes take on, as their work can grow as its square.
const longest = 10_000

// New flattens code. Tabled is by region.
func New(c *code.Code, limit int64, tabled []bool, entries []int32) *Code {
	if c.RuleEnd() > longest {
		return flatten(c, limit, tabled, entries, nil)
	}
	return flatten(c, limit, tabled, entries, passes)
}

func flatten(source *code.Code, limit int64, tabled []bool, entries []int32, passes []pass) *Code {
	c := &Code{Code: new(*source), Limit: limit, constants: map[int64]code.Slot{}, maps: map[string]int32{}}
	c.Instrs, c.Slots = slices.Clone(c.Instrs), slices.Clone(c.Slots)
	for s := c.Lists; s < len(c.Slots); s++ {
		if c.Slots[s].Const {
			c.constants[c.Slots[s].Value] = code.Slot(s)
		}
	}
	for pc := range c.Instrs {
		c.Instrs[pc].In = slices.Clone(c.Instrs[pc].In) // they are changed in place
	}
	c.dropRegions(tabled, entries)
	c.splitChances()
	c.RemoveUnreachable()
	c.Compact()
	for _, p := range passes {
		p.run(c)
		c.tidy()
	}
	for pc := range c.rule() {
		if in := &c.Instrs[pc]; in.Op == code.Entry {
			in.Out = nil
		}
	}
	c.Reanalyse()
	return c
}

// dropRegions makes the first flat code. Until the passes are done, an Entry writes all that is
// live there, so that they assume nothing of the trials that come in.
func (c *Code) dropRegions(tabled []bool, entries []int32) {
	rule, before := c.rule(), map[int32][]code.Instr{}
	for _, pc := range entries {
		if int(pc) < len(rule) {
			before[pc] = []code.Instr{{Op: code.Entry, N: pc, Out: c.Live(pc)}}
		}
	}
	columns := map[[2]int32]int32{}
	for pc := range int32(len(rule)) {
		switch in := &rule[pc]; {
		case in.Op == code.Fuse && tabled[in.N]:
			r := &c.Regions[in.N]
			*in = code.Instr{Op: code.Table, N: in.N, To: in.To, In: slices.Concat(r.Inputs, r.Sums), Out: slices.Concat(r.Sums, r.Outputs)}
		case in.Op == code.Fuse, in.Op == code.Join, in.Op == code.Shortcut:
			in.Op = code.Nop
		case in.Op == code.Fail:
			in.In = nil
		case in.Op == code.Deal && in.To > pc+1: // in play it always jumps
			before[pc+1] = slices.Insert(before[pc+1], 0, code.Instr{Op: code.Jump, To: in.To})
			in.To = pc + 1
		case in.Op == code.Branch && in.To <= pc && in.Cond == code.Ne && (!c.Slots[in.B].Const || c.fits(c.Slots[in.B].Value)):
			in.Cond = code.Lt // it counts up to its stop, and in lanes cannot wrap
		case in.Op == code.Get && c.Slots[in.A].Const:
			key := [2]int32{int32(in.A), in.N}
			if _, known := columns[key]; !known {
				columns[key] = c.column(c.Slots[in.A], int(in.N))
			}
			if columns[key] >= 0 {
				*in = code.Instr{Op: code.Map, D: in.D, A: in.B, N: columns[key]}
			}
		}
	}
	c.insert(before)
}

// splitChances makes each Chance the die that it is, and a comparison that a branch can take over.
func (c *Code) splitChances() {
	before := map[int32][]code.Instr{}
	for pc := range c.RuleEnd() {
		if in := &c.Instrs[pc]; in.Op == code.Chance {
			face := c.newWord()
			before[pc] = []code.Instr{{Op: code.Die, D: face, A: in.B}}
			*in = code.Instr{Op: code.Compare, D: in.D, A: face, Cond: code.Le, B: in.A}
		}
	}
	c.expand(before)
}

// column returns the map of one word of each item of a constant list, or -1 if lanes could not hold them.
func (c *Code) column(list code.SlotInfo, word int) int32 {
	var results []int64
	for ; word < len(list.Items); word += list.Stride {
		results = append(results, list.Items[word])
	}
	if len(results) == 0 || !c.fits(slices.Min(results)) || !c.fits(slices.Max(results)) {
		return -1
	}
	return c.newMap(Map{1, results})
}

func (c *Code) newMap(m Map) int32 {
	key := fmt.Sprint(m)
	if _, known := c.maps[key]; !known {
		c.maps[key], c.Maps = int32(len(c.Maps)), append(c.Maps, m)
	}
	return c.maps[key]
}

func (c *Code) rule() []code.Instr { return c.Instrs[:c.RuleEnd()] }

func (c *Code) fits(n int64) bool { return -c.Limit < n && n < c.Limit }

func (c *Code) isList(s code.Slot) bool { return s != code.None && int(s) < c.Lists }

func (c *Code) newWord() code.Slot {
	c.Slots = append(c.Slots, code.SlotInfo{})
	return code.Slot(len(c.Slots) - 1)
}

func (c *Code) number(n int64) code.Slot {
	if c.constants[n] == code.None {
		c.constants[n] = c.newWord()
		c.Slots[c.constants[n]] = code.SlotInfo{Const: true, Value: n}
	}
	return c.constants[n]
}

func (c *Code) isNumber(s code.Slot, n int64) bool { return c.Slots[s].Const && c.Slots[s].Value == n }

// onlyWorksOut reports whether an instruction does no more than work out a word from its operands.
func onlyWorksOut(in *code.Instr) bool {
	return (in.Op.Pure() || in.Safe) && !in.Op.Rolls() && !in.Op.OnLists() && !in.Op.Updates() && in.D != code.None
}

// insert puts instructions before some others. A jump forwards goes through them, and a jump back does not.
func (c *Code) insert(before map[int32][]code.Instr) {
	if len(before) == 0 {
		return
	}
	places := make([]int32, len(c.Instrs)+1)
	for pc := range c.Instrs {
		places[pc+1] = places[pc] + 1 + int32(len(before[int32(pc)]))
	}
	instrs := make([]code.Instr, 0, places[len(c.Instrs)])
	for pc := range int32(len(c.Instrs)) {
		first := len(instrs)
		instrs = append(append(instrs, before[pc]...), c.Instrs[pc])
		for i := first; i < len(instrs); i++ {
			switch in := &instrs[i]; {
			case !in.Op.HasPlace():
			case pc <= in.To:
				in.To = places[in.To]
			default:
				in.To = places[in.To+1] - 1
			}
		}
	}
	c.Instrs = instrs
}

// expand puts instructions in front of some others, so that every jump goes through them.
func (c *Code) expand(before map[int32][]code.Instr) {
	places := make([]int32, len(c.Instrs))
	instrs := make([]code.Instr, 0, len(c.Instrs)+2*len(before))
	for pc := range int32(len(c.Instrs)) {
		places[pc] = int32(len(instrs))
		instrs = append(append(instrs, before[pc]...), c.Instrs[pc])
	}
	for pc := range instrs {
		if in := &instrs[pc]; in.Op.HasPlace() {
			in.To = places[in.To]
		}
	}
	c.Instrs = instrs
}

// tidy clears up after a pass.
func (c *Code) tidy() {
	c.RemoveUnreachable()
	c.Compact()
	c.dropIdleTicks()
	c.findLiveness().removeDeadCode()
	c.Compact()
}

// String lists the instructions, and then the maps that they use.
func (c *Code) String() string {
	listed := *c.Code
	listed.Regions = nil
	text := listed.String()
	for i, m := range c.Maps {
		if slices.ContainsFunc(c.Instrs, func(in code.Instr) bool { return in.Op == code.Map && int(in.N) == i }) {
			text += fmt.Sprintf("map %d, from %d: %s\n", i, m.Low, code.Abridged(m.Results))
		}
	}
	return text
}
