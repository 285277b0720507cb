package lanes

import (
	"slices"

	"github.com/tableodds/tableodds/rules/ir"
	"github.com/tableodds/tableodds/sim/internal/code"
)

// maxRows bounds the grid. A back end with many lanes may refuse fewer.
const maxRows = 48 << 10

// maxConstantRows is the longest constant list that has rows, so that it can be copied or searched in lanes.
const maxConstantRows = 2048

// A layout is a Program being made.
type layout struct {
	*Program
	caps      []int
	instrs    []code.Instr // of the rule being run; the functions after it are the machine's
	kept      []bool       // by instruction: it is reached, and does something in lanes
	targets   []int32      // likewise: where it jumps, or -1
	labels    []bool       // likewise
	masked    []bool       // likewise: waiting lanes need what is in its D
	varies    []bool       // by slot: it is not uniform
	inPlace   []bool       // likewise: it is changed in its list
	constants map[int64]Row
	moving    map[Moving]Row
}

func (l *layout) allocate(rows int) Row {
	l.Rows += rows
	return Row(l.Rows - rows)
}

func (l *layout) fits(n int64) bool { return -l.Limit < n && n < l.Limit }

// constant returns the row of a number. One that does not fit is held just outside
// what a lane can have, where it compares the same.
func (l *layout) constant(n int64) Row {
	n = min(max(n, -l.Limit), l.Limit)
	if l.constants[n] == 0 {
		l.constants[n] = l.allocate(1)
		l.Constants = append(l.Constants, Constant{l.constants[n], n})
	}
	return l.constants[n]
}

func (l *layout) placeLists() {
	for s := 1; s < l.Code.Lists; s++ {
		if info := l.Code.Slots[s]; !info.Const {
			l.Lists[s] = l.newList(min(l.caps[s], code.MostItems(info.Stride), int(l.Limit)/2/info.Stride), info.Stride)
		}
	}
}

func (l *layout) newList(items, stride int) *List {
	return &List{Len: l.allocate(1), First: l.allocate(items*stride + max(stride, spareRows)), Cap: items, Stride: stride}
}

// list returns the rows of a list, or nil for a constant one that cannot have any.
func (l *layout) list(s code.Slot) *List {
	info := l.Code.Slots[s]
	if l.Lists[s] == nil && len(info.Items) <= maxConstantRows && l.allFit(info.Items) {
		list := l.newList(len(info.Items)/info.Stride, info.Stride)
		l.Lists[s], l.Constants = list, append(l.Constants, Constant{list.Len, int64(list.Cap)})
		for i, word := range info.Items {
			l.Constants = append(l.Constants, Constant{list.First + Row(i), word})
		}
	}
	return l.Lists[s]
}

func (l *layout) allFit(words []int64) bool {
	return !slices.ContainsFunc(words, func(n int64) bool { return !l.fits(n) })
}

// placeWords gives each word a row. Those that live and die between two labels take turns
// in a few rows, which stay in the nearest cache or in registers. It returns those rows, still
// to be moved past the others, as numbers from 1.
func (l *layout) placeWords() (temps []Row) {
	c := l.Code
	nextLabel := make([]int32, len(l.instrs)+1)
	nextLabel[len(l.instrs)] = int32(len(l.instrs))
	for pc := len(l.instrs) - 1; pc >= 0; pc-- {
		if nextLabel[pc] = nextLabel[pc+1]; l.labels[pc+1] {
			nextLabel[pc] = int32(pc + 1)
		}
	}
	temps, freed := make([]Row, len(c.Slots)), make([][]Row, len(l.instrs)+1)
	var free []Row
	var used Row
	for pc := range int32(len(l.instrs)) {
		free = append(free, freed[pc]...)
		in := &l.instrs[pc]
		in.Writes(func(s code.Slot) {
			if int(s) < c.Lists || l.Words[s] != 0 || temps[s] != 0 {
				return
			}
			first, last, ok := c.Lifetime(s)
			ok = ok && first == pc && last < nextLabel[pc] && !in.Op.Jumps()
			switch {
			case ok && l.standsFor(s, pc, last):
			case ok:
				if len(free) == 0 {
					used++
					free = append(free, used)
				}
				temps[s], free = free[len(free)-1], free[:len(free)-1]
				freed[last+1] = append(freed[last+1], temps[s])
			default:
				l.Words[s] = l.allocate(1)
			}
		})
	}
	for s := c.Lists; s < len(c.Slots); s++ {
		if info := c.Slots[s]; info.Const {
			l.Words[s] = l.constant(info.Value)
		} else if l.Words[s] == 0 && temps[s] == 0 {
			l.Words[s] = l.allocate(1)
		}
	}
	return temps
}

// standsFor lets a Len be the list's own row, if neither changes while it is wanted.
func (l *layout) standsFor(s code.Slot, pc, last int32) bool {
	list := l.instrs[pc].A
	same := l.instrs[pc].Op == code.Len && l.Lists[list] != nil
	for at := pc + 1; same && at <= last; at++ {
		l.instrs[at].Writes(func(written code.Slot) { same = same && written != s && written != list })
	}
	if same {
		l.Words[s], l.kept[pc] = l.Lists[list].Len, false
	}
	return same
}

// boxWeight is the most that a box may weigh if no Weigh is ever to find a list too heavy.
func (l *layout) boxWeight() int64 {
	most := int64(ir.MaxItems)
	for _, in := range l.instrs {
		if in.Op == code.Weigh {
			most = min(most, ir.MaxItems/max(1, l.words(in.A))-1)
		}
	}
	return most
}

// words is the most words that a list can have.
func (l *layout) words(s code.Slot) int64 {
	if list := l.Lists[s]; list != nil {
		return int64(list.Cap * list.Stride)
	}
	return int64(len(l.Code.Slots[s].Items))
}

// steps is at least what the machine counts for an instruction. Any call is counted as it is made.
func (l *layout) steps(in *code.Instr) int64 {
	var words int64
	count := func(s code.Slot) {
		if int(s) < l.Code.Lists {
			words = max(words, l.words(s))
		}
	}
	in.Reads(count)
	in.Writes(count)
	switch {
	case in.Op == code.Tick:
		return int64(in.N)
	case in.Op == code.Call:
		return int64(1 + l.Rows/8)
	case in.Op == code.Deal:
		return words * (3 + words/16)
	case in.Op == code.Rank, in.Op == code.Sets, in.Op == code.Box:
		return 3 + 2*words
	case in.Op.OnLists(), in.Op == code.Draw:
		return 2 + words/16
	}
	return 0
}
