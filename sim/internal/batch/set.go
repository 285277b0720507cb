package batch

import (
	"math/bits"
	"unsafe"
)

// A bitmap has a bit for each lane. Its order suits rows that are read four lanes to a
// uint64: each of its words covers a block of 16 of those, and has a quarter for each of their lanes.
type bitmap [maxLanes / blockLanes]uint64

const blockLanes = 64

// From so many active lanes in each block, it is quicker to work on whole rows; and from
// so many more, even if the result must then be blended in.
const crowd, maskedCrowd = 18, 25

// firstLanes has, for each byte of a bitmap, the lanes that it would stand for as the
// first byte, packed. Lanes are listed a byte at a time, with no branch.
var firstLanes = func() (table [256]struct {
	lanes [2]uint64
	count uintptr
}) {
	for eight := range table {
		entry := &table[eight]
		for bit := range 8 {
			if eight>>bit&1 != 0 {
				entry.lanes[entry.count/4] |= uint64(4*bit) << (entry.count % 4 * 16)
				entry.count++
			}
		}
	}
	return table
}()

var bitOf = func() (table [blockLanes]uint64) {
	for l := range table {
		table[l] = 1 << (l%4*16 + l/4)
	}
	return table
}()

func (b *bitmap) add(some []lane) {
	for _, l := range some {
		b[l%maxLanes/blockLanes] |= bitOf[l%blockLanes]
	}
}

// listLanes writes the lanes of a bitmap, and may write up to eight more after them.
//
//go:noinline
func listLanes(words []uint64, lanes *laneList) {
	next := unsafe.Pointer(lanes)
	write := func(eight uint8, first uint64) {
		to, entry := (*[2]uint64)(next), &firstLanes[eight]
		to[0], to[1] = first+entry.lanes[0], first+entry.lanes[1]
		next = unsafe.Add(next, 2*entry.count)
	}
	one := lanesOf(1)
	for word, left := range words {
		for first := uint64(blockLanes*word) * one; left != 0; first, left = first+one, left>>16 {
			write(uint8(left), first)
			write(uint8(left>>8), first+32*one)
		}
	}
}

// A laneList has room for every lane, and for what is written past the last.
type laneList [maxLanes + 12]lane

// A group is the lanes that wait at a label: some in a list, in no order, and some in a bitmap.
type group struct {
	count  int
	mapped bool
	bitmap
	lanes laneList
}

func (g *group) list() []lane { return g.lanes[:g.count] }

// A set is the active lanes, in whichever forms have been asked for since they last changed.
type set struct {
	count                  int
	blocks                 int // that the batch fills
	listed, mapped, masked bool
	bitmap                 bitmap
	lanes                  laneList
	ones, scratch          [maxLanes / 4]uint64
}

// start makes some of a batch's lanes active.
func (s *set) start(some []lane, trials int) {
	s.count, s.blocks = -1, (trials+blockLanes-1)/blockLanes
	s.keep(append(s.lanes[:0], some...))
}

func (s *set) crowded() bool { return s.count >= s.blocks*crowd }

func (s *set) list() []lane {
	if !s.listed {
		listLanes(s.bitmap[:s.blocks], &s.lanes)
		s.listed = true
	}
	return s.lanes[:s.count]
}

func (s *set) bits() []uint64 {
	if !s.mapped {
		s.bitmap, s.mapped = bitmap{}, true
		s.bitmap.add(s.list())
	}
	return s.bitmap[:s.blocks]
}

// mask returns a packed row with all ones in the active lanes.
func (s *set) mask() []uint64 {
	if !s.masked {
		fillMask(s.ones[:], s.bits())
		s.masked = true
	}
	return s.ones[:16*s.blocks]
}

//go:noinline
func fillMask(mask, words []uint64) {
	one := lanesOf(1)
	for word, left := range words {
		part := (*[16]uint64)(mask[16*word:])
		for i := 0; i < len(part)-3; i, left = i+4, left>>4 {
			part[i], part[i+1], part[i+2], part[i+3] = left&one*0xffff, left>>1&one*0xffff, left>>2&one*0xffff, left>>3&one*0xffff
		}
	}
}

// keep leaves only the lanes that are now at the front of the list.
func (s *set) keep(front []lane) {
	if len(front) != s.count {
		s.count, s.listed, s.mapped, s.masked = len(front), true, false, false
	}
}

// remapped takes note of a change to the bitmap.
func (s *set) remapped() {
	count := 0
	for _, word := range s.bitmap[:s.blocks] {
		count += bits.OnesCount64(word)
	}
	if count != s.count {
		s.count, s.listed, s.masked = count, false, false
	}
}

// join makes the lanes of a group active.
func (s *set) join(g *group) {
	if !g.mapped && s.listed && (!s.mapped || !s.crowded()) {
		s.keep(append(s.list(), g.list()...))
		g.count = 0
		return
	}
	all := s.bits()
	for word := range all {
		all[word] |= g.bitmap[word]
	}
	s.bitmap.add(g.list())
	s.remapped()
	g.clear()
}

func (g *group) clear() { g.count, g.mapped, g.bitmap = 0, false, bitmap{} }

// leave makes all the lanes wait in a group.
func (s *set) leave(g *group) {
	if s.mapped && (!s.listed || s.crowded()) {
		s.send(&s.bitmap, g)
		return
	}
	g.count += copy(g.lanes[g.count:], s.list())
	s.keep(nil)
}

// send makes those of the lanes wait in a group that are in a bitmap.
func (s *set) send(leaving *bitmap, g *group) {
	var moved uint64
	for word, all := range s.bits() {
		gone := all & leaving[word]
		s.bitmap[word], g.bitmap[word], moved = all^gone, g.bitmap[word]|gone, moved|gone
	}
	if moved != 0 {
		g.mapped = true
		s.remapped()
	}
}

// meets reports whether any of the lanes is in a bitmap.
func (s *set) meets(some *bitmap) bool {
	var both uint64
	for word, all := range s.bits() {
		both |= all & some[word]
	}
	return both != 0
}
