package rules_test

import (
	"fmt"
	"log"

	"github.com/tableodds/tableodds/rules"
)

func ExampleRule_Bind() {
	var loader rules.Loader
	file, err := loader.Parse("leader.odds", []byte(`
param risk = 1 within 0..6 assumed
variant reckless { risk = 2 }
rule hit(volleys = 3) { return any(volleys of d6 <= risk) }
`))
	if err != nil {
		log.Fatal(err)
	}
	c, err := file.Rules[0].Bind("reckless", rules.Assignment{Name: "volleys", Value: "5"})
	if err != nil {
		log.Fatal(err)
	}
	for _, setting := range c.Settings {
		fmt.Println(setting.Name, setting.Value, setting.Assumed)
	}
	// Output:
	// volleys 5 false
	// risk 2 true
}

func ExampleLoader_Open() {
	var loader rules.Loader
	opened, err := loader.Open("leaders/die_of_death:exposure")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(opened[0].Name, opened[0].Settings[0].Name)
	// Output: exposure melee
}

func ExampleProblems() {
	var loader rules.Loader
	_, err := loader.Parse("duel.odds", []byte("rule alive(wounds = 2) { return wonds > 0 }"))
	fmt.Println(err)
	// Output:
	// duel.odds:1:33: no name `wonds`; did you mean `wounds`?
	//   rule alive(wounds = 2) { return wonds > 0 }
	//                                   ^
}
