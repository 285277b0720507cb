package rules_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/tableodds/tableodds/rules"
)

func ExampleLoader_JoinLeague() {
	loader := &rules.Loader{FS: fstest.MapFS{
		"captain.odds": {Data: []byte(`rule exposure { return if d20 == 1 then "killed" else "unhurt" }`)},
	}}
	var opened []*rules.Rule
	for _, target := range []string{"leaders/league", "captain.odds"} {
		more, err := loader.Open(target)
		if err != nil {
			log.Fatal(err)
		}
		opened = append(opened, more...)
	}
	joined, err := loader.JoinLeague(opened)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(joined[len(joined)-1].Target)
	// Output: leaders/league:captain
}
