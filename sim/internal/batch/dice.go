package batch

import "github.com/tableodds/tableodds/sim/internal/rng"

// diceRows has the fields of each lane's rng.Trial.
type diceRows struct{ a, b, c, counter [maxLanes]uint16 }

// roll writes a face from 1 in each lane. The loops stop at the rare roll that may have to be drawn again.
func (p *portable[T]) roll(d, faces *[maxLanes]T, constant bool, active []lane) {
	n := uint32(faces[active[0]])
	for len(active) > 0 {
		var done int
		if constant && n <= rng.FewFaces {
			done = rollAlike(d, &p.dice, active, n, uint16(1<<16%n))
		} else {
			done = rollEach(d, faces, &p.dice, active)
		}
		if done == len(active) {
			return
		}
		l := active[done]
		dice := p.diceOf(l)
		d[l], active = T(dice.Below(uint64(faces[l]))+1), active[done+1:]
		p.setDice(l, dice)
	}
}

//go:noinline
func rollAlike[T word](d *[maxLanes]T, dice *diceRows, active []lane, faces uint32, uneven uint16) int {
	_, _ = d[0], dice.a[0]
	for i, l := range active {
		counter := dice.counter[l]
		next, a, b, c := rng.Step(dice.a[l], dice.b[l], dice.c[l], counter)
		product := uint32(next) * faces
		if uint16(product) < uneven {
			return i
		}
		dice.a[l], dice.b[l], dice.c[l], dice.counter[l], d[l] = a, b, c, counter+1, T(product>>16+1)
	}
	return len(active)
}

//go:noinline
func rollEach[T word](d, faces *[maxLanes]T, dice *diceRows, active []lane) int {
	_, _, _ = d[0], faces[0], dice.a[0]
	for i, l := range active {
		counter, n := dice.counter[l], uint32(faces[l])
		next, a, b, c := rng.Step(dice.a[l], dice.b[l], dice.c[l], counter)
		product := uint32(next) * n
		if product&0xffff < n || n > rng.FewFaces {
			return i
		}
		dice.a[l], dice.b[l], dice.c[l], dice.counter[l], d[l] = a, b, c, counter+1, T(product>>16+1)
	}
	return len(active)
}
