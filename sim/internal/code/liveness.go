package code

import (
	"cmp"
	"slices"
)

// A span is a stretch of moments in which a slot is live, both ends included.
// Instruction pc reads at moment 2pc and writes at 2pc+1.
type span struct{ from, to int32 }

// spans are ascending and apart.
type spans []span

// search returns the first span that ends at or after a moment.
func (ss spans) search(moment int32) int {
	i, _ := slices.BinarySearchFunc(ss, moment, func(s span, moment int32) int { return cmp.Compare(s.to, moment) })
	return i
}

func (ss spans) touches(s span) bool {
	i := ss.search(s.from)
	return i < len(ss) && ss[i].from <= s.to
}

func (ss spans) overlaps(others spans) bool { return slices.ContainsFunc(others, ss.touches) }

// with adds spans that do not overlap these.
func (ss spans) with(others spans) spans {
	for _, s := range others {
		from := ss.search(s.from)
		to := from
		if from > 0 && ss[from-1].to+1 == s.from {
			from--
			s.from = ss[from].from
		}
		if to < len(ss) && ss[to].from == s.to+1 {
			s.to = ss[to].to
			to++
		}
		ss = slices.Replace(ss, from, to, s)
	}
	return ss
}

// A block is instructions that always run together.
type block struct {
	span
	before []int32
}

func findBlocks(c *Code) (blocks []block, blockAt []int32) {
	leads := make([]bool, len(c.Instrs)+1)
	leads[0] = true
	for pc, in := range c.Instrs {
		if in.Op.Jumps() {
			leads[in.To] = true
		}
		leads[pc+1] = leads[pc+1] || in.Op.Jumps() || in.Op.is(ends)
	}
	blockAt = make([]int32, len(c.Instrs))
	for pc := range int32(len(c.Instrs)) {
		if leads[pc] {
			blocks = append(reserve(blocks), block{span: span{from: 2 * pc}})
		}
		blockAt[pc] = int32(len(blocks) - 1)
		blocks[blockAt[pc]].to = 2*pc + 1
	}
	for b := range int32(len(blocks)) {
		last := &c.Instrs[blocks[b].to/2]
		if last.Op.Jumps() {
			target := &blocks[blockAt[last.To]]
			target.before = append(target.before, b)
		}
		if !last.Op.is(ends) {
			blocks[b+1].before = append(blocks[b+1].before, b)
		}
	}
	return blocks, blockAt
}

// findSpans follows each slot back from its reads to its writes, so that the
// work is in proportion to the answer.
func findSpans(c *Code) []spans {
	blocks, blockAt := findBlocks(c)
	reads, writes := make([][]int32, len(c.Slots)), make([][]int32, len(c.Slots))
	for pc := range int32(len(c.Instrs)) {
		c.Instrs[pc].Reads(func(s Slot) { reads[s] = append(reads[s], 2*pc) })
		c.Instrs[pc].Writes(func(s Slot) { writes[s] = append(writes[s], 2*pc+1) })
	}
	all := make([]spans, len(c.Slots))
	liveOut := make([]int, len(blocks)) // the last slot found live at the end of each
	var found spans
	for s := 1; s < len(c.Slots); s++ {
		if c.Slots[s].Const {
			continue
		}
		found = found[:0]
		for _, moment := range writes[s] {
			found = append(found, span{moment, moment})
		}
		for work := reads[s]; len(work) > 0; {
			moment := work[len(work)-1]
			work = work[:len(work)-1]
			b := &blocks[blockAt[moment/2]]
			if i, _ := slices.BinarySearch(writes[s], moment+1); i > 0 && writes[s][i-1] >= b.from {
				found = append(found, span{writes[s][i-1], moment})
				continue
			}
			found = append(found, span{b.from, moment})
			for _, earlier := range b.before {
				if liveOut[earlier] != s {
					liveOut[earlier], work = s, append(work, blocks[earlier].to)
				}
			}
		}
		slices.SortFunc(found, func(a, b span) int { return cmp.Compare(a.from, b.from) })
		for _, next := range found {
			if last := len(all[s]) - 1; last >= 0 && next.from <= all[s][last].to+1 {
				all[s][last].to = max(all[s][last].to, next.to)
			} else {
				all[s] = append(all[s], next)
			}
		}
	}
	return all
}

// liveness answers which slots are live where.
type liveness struct {
	spans   []spans
	stretch [][]Slot // the slots live anywhere in each stretch of moments
}

const stretchMoments = 512

func findLiveness(c *Code) *liveness {
	l := &liveness{findSpans(c), make([][]Slot, 2*len(c.Instrs)/stretchMoments+1)}
	for s, ss := range l.spans {
		next := int32(0)
		for _, span := range ss {
			for next = max(next, span.from/stretchMoments); next <= span.to/stretchMoments; next++ {
				l.stretch[next] = append(l.stretch[next], Slot(s))
			}
		}
	}
	return l
}

func (l *liveness) at(s Slot, pc int32) bool { return l.spans[s].touches(span{2 * pc, 2 * pc}) }

// IsLive reports whether a slot may still be read when instruction pc is about to run.
func (c *Code) IsLive(s Slot, pc int32) bool { return c.live.at(s, pc) }

// Lifetime returns the first and last instructions that use a slot, if it is live
// all the way between them and nowhere else.
func (c *Code) Lifetime(s Slot) (first, last int32, ok bool) {
	if spans := c.live.spans[s]; len(spans) == 1 && spans[0].from%2 == 1 {
		return spans[0].from / 2, spans[0].to / 2, true
	}
	return 0, 0, false
}

// Extent returns the first and last instructions at which a slot is in use. First is -1 unless that one writes it.
func (c *Code) Extent(s Slot) (first, last int32) {
	spans := c.live.spans[s]
	if first, last = spans[0].from/2, spans[len(spans)-1].to/2; spans[0].from%2 == 0 {
		first = -1
	}
	return first, last
}

// Live returns, in ascending order, the slots whose values may still be read when
// instruction pc is about to run.
func (c *Code) Live(pc int32) (live []Slot) {
	for _, s := range c.live.stretch[2*pc/stretchMoments] {
		if c.live.at(s, pc) {
			live = append(live, s)
		}
	}
	return live
}
