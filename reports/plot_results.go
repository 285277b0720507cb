package reports

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tableodds/tableodds/reports/internal/chart"
	"github.com/tableodds/tableodds/reports/internal/doc"
	"github.com/tableodds/tableodds/sim"
)

// mostCharts keeps one picture to a length that a viewer can still open and read.
const mostCharts = 16

func drawResults(w io.Writer, r *sim.Results, o Options) error {
	if l := r.League(); l != nil && (o.Plot == Automatic || o.Plot == Curves) {
		return drawLeague(w, l, o)
	}
	if err := checkPlot("a run", o, Distribution, AtLeast, AtMost, Stacked); err != nil {
		return err
	}
	var charts []chart.Chart
	var warnings []string
	for _, cases := range alikeCases(r.Results) {
		for _, p := range newLineup(&r.Header, cases).pictures(o.Plot) {
			charts = append(charts, p.Chart)
		}
		for _, c := range cases {
			if c.Endless > 0 {
				warnings = appendNew(warnings, "Some trials never end, and are in none of the outcomes.")
			}
			if c.Kept < c.Trials || c.Discarded > 0 {
				warnings = appendNew(warnings, "The odds are given that every require holds.")
			}
		}
	}
	if len(charts) == 0 {
		return errors.New("there is nothing to draw: no case has a result")
	}
	if len(charts) > mostCharts {
		message := fmt.Sprintf("only the first %d of %d charts are drawn; name fewer rules, or use report for them all", mostCharts, len(charts))
		o.warn(message)
		charts, warnings = charts[:mostCharts], append(warnings, "O"+message[1:]+".")
	}
	return writePicture(w, chart.Page{Charts: charts, Heading: chart.Heading{Note: smallPrint(&r.Header, assumedBy(r.Results), warnings...)}}, o)
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// alikeCases groups the cases of each rule, and rules too if they have the very same measures, as 2d6
// and 1d12 do.
func alikeCases(results []*sim.Result) [][]*sim.Result {
	var groups [][]*sim.Result
	byRule, byShape := map[string]int{}, map[string]int{}
	for _, r := range results {
		n, known := byRule[r.Rule]
		if !known {
			var shape []string
			for _, m := range r.Measures {
				shape = append(shape, m.Name, string(m.Kind))
				if m.Kind == sim.Label {
					for _, o := range m.Outcomes {
						shape = append(shape, o.Value.Label)
					}
				}
			}
			key := fmt.Sprintf("%q", shape)
			if n, known = byShape[key]; !known {
				n, groups = len(groups), append(groups, nil)
			}
			byRule[r.Rule], byShape[key] = n, n
		}
		groups[n] = append(groups[n], r)
	}
	return groups
}

// A lineup is cases to be drawn side by side.
type lineup struct {
	header *sim.Header
	cases  []*sim.Result
	names  []string // of the cases
	about  string   // what they have in common
}

func newLineup(h *sim.Header, cases []*sim.Result) lineup {
	l := lineup{header: h, cases: cases, names: sim.Labels(cases)}
	first := cases[0].Subject
	if len(cases) == 1 {
		l.about = joinNonEmpty(subjectLine(&first), settingsText(first.Swept))
	} else if !slices.ContainsFunc(cases, func(r *sim.Result) bool { return r.Rule != first.Rule }) {
		if slices.ContainsFunc(cases, func(r *sim.Result) bool { return r.Variant != first.Variant }) {
			first.Variant = ""
		}
		l.about = subjectLine(&first)
	}
	return l
}

// heading titles a chart. A rule with one result calls it "result", which says less than the rule's name.
func (l lineup) heading(measure string) chart.Heading {
	if measure == "result" && l.about != "" {
		return chart.Heading{Title: l.about}
	}
	if measure == "result" && len(l.names) <= 4 {
		return chart.Heading{Title: joinWords(l.names, " and ")}
	}
	return chart.Heading{Title: measure, Subtitle: l.about}
}

// measures lists the cases' measures once each, in order.
func (l lineup) measures() []*sim.Measure {
	var all []*sim.Measure
	seen := map[string]bool{}
	for _, r := range l.cases {
		for _, m := range r.Measures {
			if !seen[m.Name] {
				seen[m.Name], all = true, append(all, m)
			}
		}
	}
	return all
}

// listPlace splits the name of a list's item, "alive[3]".
func listPlace(measure string) (list string, place int, ok bool) {
	open := strings.LastIndexByte(measure, '[')
	if open < 0 || !strings.HasSuffix(measure, "]") {
		return "", 0, false
	}
	place, err := strconv.Atoi(measure[open+1 : len(measure)-1])
	return measure[:open], place, err == nil
}

// ruleCharts gives every chart of one rule's cases.
func ruleCharts(h *sim.Header, cases []*sim.Result) []doc.Picture {
	return newLineup(h, cases).pictures(Automatic)
}

// pictures draws the flags together, each list as one chart, and each other measure by itself.
func (l lineup) pictures(plot Plot) []doc.Picture {
	var pictures []doc.Picture
	var flags, lists []string
	flagsAt := -1
	for _, m := range l.measures() {
		list, _, listed := listPlace(m.Name)
		switch {
		case listed && !slices.Contains(lists, list):
			lists = append(lists, list)
			pictures = append(pictures, doc.Picture{Name: list, Caption: list + ", item by item", Chart: l.list(list)})
		case listed:
		case m.Kind == sim.Flag && plot != Stacked:
			if flags = append(flags, m.Name); flagsAt < 0 {
				flagsAt, pictures = len(pictures), append(pictures, doc.Picture{Name: m.Name})
			}
		default:
			pictures = append(pictures, doc.Picture{Name: m.Name, Caption: "The odds of each value of " + m.Name, Chart: l.measure(m, plot)})
		}
	}
	if flagsAt >= 0 {
		pictures[flagsAt].Caption, pictures[flagsAt].Chart = "The chance of "+joinWords(flags, " and "), l.flags(flags)
	}
	return pictures
}
