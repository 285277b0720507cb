package batch

import "github.com/tableodds/tableodds/sim/internal/rng"

// diceRows has a row for each field of the lanes' rng.Trials.
type diceRows [3*pitch + 1<<16]uint16

// roll writes a face from 1 in each lane. The loops stop at the rare roll that may have to be drawn again.
func (p *portable[T]) roll(d, faces *row[T], uniform bool, active []lane) {
	n := uint32(faces[active[0]])
	for len(active) > 0 {
		if uniform && n <= rng.FewFaces {
			active = active[rollAlike(d, p.rolls, active, n, uint16(1<<16%n)):]
		} else if active = active[rollEach(d, faces, p.rolls, active):]; len(active) > 0 {
			l := active[0]
			dice := p.diceOf(l)
			d[l], active = T(dice.Below(uint64(faces[l]))+1), active[1:]
			p.setDice(l, dice)
		}
	}
}

//go:noinline
func rollAlike[T word](d *row[T], dice *diceRows, active []lane, faces uint32, uneven uint16) int {
	_, _ = d[0], dice[0]
	for i, l := range active {
		at := int(l)
		counter := dice[at+3*pitch]
		dice[at+3*pitch] = counter + 1
		var next uint16
		next, dice[at], dice[at+pitch], dice[at+2*pitch] = rng.Step(dice[at], dice[at+pitch], dice[at+2*pitch], counter)
		product := uint32(next) * faces
		if uint16(product) < uneven {
			return i
		}
		d[l] = T(product>>16 + 1)
	}
	return len(active)
}

//go:noinline
func rollEach[T word](d, faces *row[T], dice *diceRows, active []lane) int {
	_, _, _ = d[0], faces[0], dice[0]
	for i, l := range active {
		at, n := int(l), uint32(faces[l])
		counter := dice[at+3*pitch]
		next, a, b, c := rng.Step(dice[at], dice[at+pitch], dice[at+2*pitch], counter)
		product := uint32(next) * n
		if product&0xffff < n || n > rng.FewFaces {
			return i
		}
		dice[at], dice[at+pitch], dice[at+2*pitch], dice[at+3*pitch] = a, b, c, counter+1
		d[l] = T(product>>16 + 1)
	}
	return len(active)
}
