package avx2

import (
	"math"
	"slices"
	"unsafe"

	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/lanes"
)

// hasGrid reports whether a Lookup, such as a solved game's pick, is of a grid that lanes can index.
func (t *translator) hasGrid(in *lanes.Instr) bool {
	source := &t.Code.Instrs[in.Source]
	table := source.Node.Table
	wide := func(n int64) bool { return n <= -code.Narrow || n >= code.Narrow }
	return len(table.Cells) > 0 && len(table.Cells) < math.MaxInt32 && len(in.Fields) == len(table.Size) &&
		!slices.ContainsFunc(table.Low, wide) && !slices.ContainsFunc(table.Size, wide) &&
		!slices.ContainsFunc(source.In, func(s code.Slot) bool { return wide(t.Code.Slots[s].Value) })
}

// lookUpCell returns a fresh register with each lane's cell, or 0 outside the grid. A place
// in the grid needs 32 bits, so the even lanes and the odd ones are worked apart.
func (t *translator) lookUpCell(in *lanes.Instr) operand {
	table := t.Code.Instrs[in.Source].Node.Table
	cells := slices.Grow(table.Cells, 3) // a gather reads four at a time
	t.grids = append(t.grids, cells)

	even, odd, place, spare, inside := v0, v1, v2, v3, stored(valuesRow)
	t.clear(even)
	t.clear(odd)
	t.move(spare, t.all(-1))
	t.move(inside, spare)
	for i, field := range in.Fields {
		size := int(table.Size[i])
		t.op(psubw, spare, t.inRegister(t.read(field.Row), spare), t.all(int(table.Low[i])))
		t.op(pminuw, place, spare, t.all(size-1))
		t.op(pcmpeqw, spare, spare, place)
		t.op(pand, spare, spare, inside)
		t.move(inside, spare)
		t.op(pmulld, even, even, t.pairs(size, 0))
		t.op(pmulld, odd, odd, t.pairs(size, 0))
		t.op(pand, spare, place, t.pairs(-1, 0))
		t.op(paddd, even, even, spare)
		t.shift(psrld, spare, place, 16)
		t.op(paddd, odd, odd, spare)
	}
	t.set(rdi, uint64(uintptr(unsafe.Pointer(unsafe.SliceData(cells)))))
	d := t.fresh()
	for _, half := range [...]struct{ to, places operand }{{d, even}, {place, odd}} {
		t.clear(half.to)
		t.move(spare, t.all(-1))
		t.op(pgatherdd, half.to, spare, at(rdi, 0).plus(half.places, 1))
	}
	t.shift(pslld, place, place, 16)
	t.op(pblendw, d, d, place, 0b10101010)
	t.op(pand, d, d, inside)
	t.op(pand, d, d, t.all(math.MaxUint8))
	return d
}
