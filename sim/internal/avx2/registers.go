package avx2

import (
	"slices"

	"github.com/tableodds/tableodds/sim/internal/code"
	"github.com/tableodds/tableodds/sim/internal/lanes"
)

// A cached is the row that a register holds. Temporaries and masks reach memory only if their register is wanted.
type cached struct {
	row   lanes.Row // 0 for none
	dirty bool
	used  int // when last
}

func (t *translator) touch(i int) operand {
	t.clock++
	t.cache[i].used = t.clock
	return register(byte(firstCache + i))
}

// read returns the register that holds a row, or else its place in memory.
func (t *translator) read(row lanes.Row) operand {
	for i := range t.cache {
		if t.cache[i].row == row {
			return t.touch(i)
		}
	}
	if n, known := t.known[row]; known {
		return t.all(n)
	}
	return t.home(row)
}

// home returns where any row is in memory.
func (t *translator) home(row lanes.Row) operand {
	if row >= 0 {
		return stored(row)
	}
	moving := t.Moving[^row]
	return stored(moving.List.Word(0, moving.Word)).plus(itemOffsets[slices.Index(t.items[:], moving.Item)], 1)
}

// findItems puts in registers the offsets of an instruction's moving rows. A place that is out
// of range, as it can be when no lane is active, gives the list's spare item. It uses rax.
func (t *translator) findItems(in *lanes.Instr) {
	var wanted []lanes.Item
	want := func(row lanes.Row) {
		if row < 0 {
			wanted = append(wanted, t.Moving[^row].Item)
		}
	}
	in.Reads(want)
	in.Writes(want)
	for _, item := range wanted {
		if slices.Contains(t.items[:], item) {
			continue
		}
		free := slices.Index(t.items[:], lanes.Item{})
		if free < 0 {
			free = slices.IndexFunc(t.items[:], func(held lanes.Item) bool { return !slices.Contains(wanted, held) })
		}
		offset := itemOffsets[free]
		t.loadWord(offset, stored(item.Place))
		t.withConstant(sub, offset, 1)
		t.set(rax, uint64(item.List.Cap))
		t.withRegister(cmp, offset, rax)
		t.moveIf(notCarry, offset, rax)
		t.scale(offset, int32(item.List.Stride*rowBytes))
		t.items[free] = item
	}
}

// forgetList drops the rows of a list, when one of them is about to be written by another name.
func (t *translator) forgetList(list *lanes.List) {
	for _, entry := range t.cache {
		if list.Holds(entry.row) {
			t.forget(entry.row)
		}
	}
}

// fresh returns a register for a result: the one that has gone longest unused.
func (t *translator) fresh() operand {
	oldest := 0
	for i := range t.cache {
		if t.cache[i].used < t.cache[oldest].used {
			oldest = i
		}
	}
	t.evict(oldest)
	return t.touch(oldest)
}

func (t *translator) evict(i int) {
	t.save(i)
	t.cache[i] = cached{}
}

// spill puts every row in memory, and frees every register that caches one.
func (t *translator) spill() {
	for i := range t.cache {
		t.evict(i)
	}
}

// forget drops a row whose value is no longer wanted.
func (t *translator) forget(row lanes.Row) {
	for i := range t.cache {
		if t.cache[i].row == row {
			t.cache[i] = cached{}
		}
	}
}

// write makes a fresh register the new value of a row. It may use v3.
func (t *translator) write(row lanes.Row, value operand, masked bool) {
	if masked {
		t.blend(value, t.inRegister(t.read(row), v3), value, active)
	}
	if row < 0 {
		t.forgetList(t.Moving[^row].List)
	}
	if t.hold(row, value); !t.isTemp(row) {
		t.save(int(value.base - firstCache))
	}
	for i, item := range t.items {
		if item.Place == row {
			t.items[i] = lanes.Item{}
		}
	}
	t.forgetMoving(row)
}

// forgetMoving drops the moving rows that may have been changed, or moved, by a write to another.
func (t *translator) forgetMoving(written lanes.Row) {
	for _, entry := range t.cache {
		if entry.row >= 0 || entry.row == written {
			continue
		}
		held := t.Moving[^entry.row]
		if held.Place == written || held.List.Holds(written) || written < 0 && t.Moving[^written].Word == held.Word {
			t.forget(entry.row)
		}
	}
}

// hold makes a fresh register the only place that has a row.
func (t *translator) hold(row lanes.Row, value operand) {
	t.forget(row)
	entry := &t.cache[value.base-firstCache]
	entry.row, entry.dirty = row, true
}

func (t *translator) save(i int) {
	if t.cache[i].dirty {
		t.move(t.home(t.cache[i].row), register(byte(firstCache+i)))
		t.cache[i].dirty = false
	}
}

// overwrite stores a value, which may be in memory, to a place that no register caches. It uses v3 and spare.
func (t *translator) overwrite(place, value, spare operand, masked bool) {
	if masked {
		t.blend(spare, t.inRegister(place, v3), value, active)
		value = spare
	}
	t.move(place, t.inRegister(value, spare))
}

func (t *translator) isTemp(row lanes.Row) bool { return t.Temps <= row && int(row) < t.Rows }

// findDeaths returns, by instruction, the temporaries that are not read after it.
func (t *translator) findDeaths() [][]lanes.Row {
	deaths := make([][]lanes.Row, len(t.Instrs))
	live := map[lanes.Row]bool{}
	for pc := range slices.Backward(t.Instrs) {
		in := &t.Instrs[pc]
		reads := func(f func(lanes.Row)) {
			in.Reads(f)
			t.Code.Instrs[in.Source].Reads(func(s code.Slot) { f(t.Words[s]) }) // as a call out would
		}
		dies := func(row lanes.Row) {
			if t.isTemp(row) && !live[row] {
				deaths[pc] = append(deaths[pc], row)
			}
		}
		in.Writes(dies)
		reads(dies)
		in.Writes(func(row lanes.Row) { live[row] = live[row] && in.Masked })
		reads(func(row lanes.Row) { live[row] = true })
	}
	return deaths
}

// vector returns a constant.
func (t *translator) vector(v vector) operand {
	if _, known := t.constants[v]; !known {
		t.constants[v] = int32(len(t.constants))
	}
	return at(pool, t.constants[v]*vectorBytes)
}

// all returns a constant that is the same in every lane.
func (t *translator) all(n int) operand { return t.pairs(n, n) }

func (t *translator) pairs(even, odd int) operand {
	var v vector
	for l := 0; l < groupLanes; l += 2 {
		v[l], v[l+1] = int16(even), int16(odd)
	}
	return t.vector(v)
}

func (t *translator) newRows(count int) lanes.Row {
	t.rows += lanes.Row(count)
	return t.rows - lanes.Row(count)
}
