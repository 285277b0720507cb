// Package code compiles a lowered program to flat instructions over numbered slots.
//
// Calls are inlined, constants folded and records split into their fields, so that
// a state of the rule is no more than a place in the code and the slots still live
// there. A bounded stretch that rolls dice is marked as a Region: a random function
// of a few slots, which can be worked out once and then played as a single draw.
package code

import (
	"slices"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/words"
)

// Code is a compiled program. It starts at instruction 0.
type Code struct {
	Program *ir.Program
	Instrs  []Instr
	Slots   []SlotInfo // None, then the lists, then the rest
	Lists   int        // every list's slot is below this
	Regions []Region
	Boxes   *words.Table // the boxes that constants hold
	Bounded bool         // there is no while loop, call or explosion

	purpose Purpose
	inOrder bool // as in compiler
	live    *liveness
	saved   [][]Slot // by the place of a Call
}

// RuleEnd returns where the instructions of the rule being run end, and those of functions begin.
func (c *Code) RuleEnd() int32 {
	if end := slices.IndexFunc(c.Instrs, func(in Instr) bool { return in.Op == Enter }); end >= 0 {
		return int32(end)
	}
	return int32(len(c.Instrs))
}

// A Slot holds one word, or one list. A list keeps its items end to end, each as
// one word per field. A list inside an item is a word too: the number of a box,
// which is stored once, never changes, and holds the list's weight and its words.
type Slot int32

// None is the operand that is not used.
const None Slot = 0

// SlotInfo describes a slot.
type SlotInfo struct {
	Stride int  // for a list, the words in an item; otherwise 0
	Bag    bool // a list whose order can make no difference
	Const  bool
	Value  int64   // of a constant word
	Items  []int64 // of a constant list

	variable *ir.Variable // the first that it holds a part of, if any
	word     int          // which part
}

// An Instr reads A, B, C and In, and then writes D and Out.
type Instr struct {
	Op         Op
	Cond       Cond
	Safe       bool // it cannot fault; of an Add, Sub or Mul, its result is also within Narrow
	D, A, B, C Slot
	To         int32 // where it may jump
	N          int32 // as the Op says
	Depth      int32 // of a Tick, the loops round it; of a Call, the calls that it stands for
	In, Out    []Slot
	Node       *ir.Node // where a fault is reported
}

// Reads calls f with each operand that the instruction reads.
func (in *Instr) Reads(f func(Slot)) {
	if in.Op.is(updates) {
		f(in.D)
	}
	for _, s := range [...]Slot{in.A, in.B, in.C} {
		if s != None {
			f(s)
		}
	}
	for _, s := range in.In {
		f(s)
	}
}

// Writes calls f with each operand that the instruction writes.
func (in *Instr) Writes(f func(Slot)) {
	if in.D != None {
		f(in.D)
	}
	for _, s := range in.Out {
		f(s)
	}
}

// A Cond is a comparison: the set of orderings for which it holds.
type Cond uint8

// The comparisons.
const (
	Lt Cond = 1 << iota
	Eq
	Gt
	Le = Lt | Eq
	Ge = Gt | Eq
	Ne = Lt | Gt
)

// Holds reports whether a compares so with b.
func (c Cond) Holds(a, b int64) bool { return c.Flag(a, b) != 0 }

// Flag is Holds as 0 or 1.
func (c Cond) Flag(a, b int64) int64 {
	var under, over uint8
	if a < b {
		under = 1
	}
	if a > b {
		over = 1
	}
	return int64(c >> ((1 + over - under) & 3) & 1)
}

// Not returns the opposite comparison.
func (c Cond) Not() Cond { return c ^ (Lt | Eq | Gt) }

// Swapped returns the same comparison with its sides changed round.
func (c Cond) Swapped() Cond { return c&Eq | c&Lt<<2 | c&Gt>>2 }

// A Region is a stretch of code with one way in and one way out, that is sure to
// end. What it does depends only on Inputs and on chance.
type Region struct {
	Start, End int32  // its Fuse and its Join
	Inputs     []Slot // read before they are written
	Sums       []Slot // only added to, so that their values do not matter
	Outputs    []Slot // otherwise written, and live after it
	Touched    []Slot // all but the constants, ascending
	SumNodes   []*ir.Node

	// Series is the region that this one repeats, as often as the Fuse's A says,
	// if all that does is add to one number; otherwise -1.
	Series int32
}

// Width is how many slots a value of a type takes.
func Width(t *ir.Type) int {
	if t.Kind != ir.Record {
		return 1
	}
	width := 0
	for _, field := range t.Fields {
		width += Width(field.Type)
	}
	return max(width, 1) // a record with no fields has a word of padding
}

// Leaves calls f with the type of each slot of a value; the padding is a record.
func Leaves(t *ir.Type, f func(*ir.Type)) {
	if len(t.Fields) == 0 {
		f(t)
	}
	for _, field := range t.Fields {
		Leaves(field.Type, f)
	}
}

// Weight counts the items of a list of type t, with those in its boxes.
func Weight(list []int64, t *ir.Type, box func(int64) []int64) int64 {
	stride, word := Width(t.Item), 0
	weight := int64(len(list) / stride * ir.ItemCost(stride))
	Leaves(t.Item, func(leaf *ir.Type) {
		for i := word; leaf.Kind == ir.List && i < len(list); i += stride {
			weight += box(list[i])[0]
		}
		word++
	})
	return weight
}

// MostItems is the longest that a list can be whose items have so many words.
func MostItems(stride int) int { return ir.MaxItems / ir.ItemCost(stride) }
