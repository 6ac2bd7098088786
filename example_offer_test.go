package cif_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cif/cif"
)

// alertsOf shows a detector the pages in turn, and returns the results that alert.
func alertsOf(opts cif.Options, pages ...string) (alerts []cif.Result) {
	det, err := cif.NewDetector(opts)
	if err != nil {
		log.Fatal(err)
	}
	var state cif.State
	for _, page := range pages {
		result, next, err := det.Detect(context.Background(), state, cif.Capture{URL: "https://example.com/", Body: []byte(page)})
		if err != nil {
			log.Fatal(err)
		}
		if result.Changed {
			alerts = append(alerts, result)
		}
		state = next
	}
	return alerts
}

// Two small drops add up to the tenth that the watcher asked for.
func Example_priceTracker() {
	const page = `<h1>Trail stove</h1><p>%s</p><p>Shipping: $4.95</p><button>Add to cart</button>`
	opts := cif.Options{When: []string{"drop>=10%"}}
	for _, alert := range alertsOf(opts,
		fmt.Sprintf(page, "$149.00"),
		fmt.Sprintf(page, "$139.00"),
		fmt.Sprintf(page, "<s>$149.00</s> $129<sup>99</sup>"),
	) {
		fmt.Println(alert.Offer.Name, alert.OfferBefore.Price, "->", alert.Offer.Price, alert.Offer.Currency)
	}
	// Output: Trail stove 139.00 -> 129.99 USD
}

// A new price stays quiet while the product cannot be bought.
func Example_restockAlert() {
	opts := cif.Options{When: []string{"in_stock"}}
	for _, alert := range alertsOf(opts,
		`<h1>Trail stove</h1><p>$149.00</p><button disabled>Sold out</button>`,
		`<h1>Trail stove</h1><p>$139.00</p><button disabled>Sold out</button>`,
		`<h1>Trail stove</h1><p>$139.00</p><button>Add to cart</button>`,
	) {
		fmt.Println(alert.Offer.Name, alert.OfferBefore.Availability, "->", alert.Offer.Availability)
	}
	// Output: Trail stove out_of_stock -> in_stock
}

// Of two new jobs, one has the word.
func Example_jobAlert() {
	const jobs = `<h1>Vacancies</h1><ul>
		<li><h2><a href="/jobs/1">Bosun</a></h2><p>Falmouth</p>
		<li><h2><a href="/jobs/2">Cook</a></h2><p>Oban</p>
		<li><h2><a href="/jobs/3">Rigger</a></h2><p>Cowes</p>`
	const newJobs = `<li><h2><a href="/jobs/4">Sailmaker</a></h2><p>Hull</p>
		<li><h2><a href="/jobs/5">Route planner</a></h2><p>Remote</p>`
	opts := cif.Options{When: []string{"added", "text~(?i)remote"}}
	for _, alert := range alertsOf(opts, jobs+"</ul>", jobs+newJobs+"</ul>") {
		for _, job := range alert.Events {
			fmt.Println(job.Title, job.Link)
		}
	}
	// Output: Route planner https://example.com/jobs/5
}
