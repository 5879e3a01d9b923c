# An airline's rules for booking, changing and cancelling, decided on its own records.
# The three reads only fetch a record, and the six writes check nothing in their handlers.
version: 1

userSchema: { type: object, properties: { id: &text { type: string } }, required: [id] }

let:
  me: "lookup('get_customer', {'id': user.id})"
  free_bags: >-
    {'regular': {'basic_economy': 0, 'economy': 1, 'business': 2},
     'silver':  {'basic_economy': 1, 'economy': 2, 'business': 3},
     'gold':    {'basic_economy': 2, 'economy': 3, 'business': 3}}[me.membership]

tools:
  - name: get_customer
    description: A customer's tier, means of payment and reservation ids.
    effect: read
    audiences: []
    inputSchema:
      &id { type: object, properties: { id: { type: string, maxLength: 64 } }, required: [id] }
    # It lists what the rules read, and they are checked against it when the manifest loads.
    outputSchema:
      type: object
      properties:
        membership: { enum: [regular, silver, gold] }
        reservations: { type: array, items: *text }
        payment_methods:
          type: object
          additionalProperties:
            type: object
            properties:
              id: *text
              source: { enum: [credit_card, gift_card, certificate] }
              last_four: *text
              amount: &number { type: number }
            required: [id, source]
      required: [membership, reservations, payment_methods]

  - name: get_reservation
    description: A reservation's flights, passengers, bags and payments.
    effect: read
    audiences: []
    inputSchema: *id
    outputSchema:
      type: object
      properties:
        reservation_id: *text
        user_id: *text
        status: { enum: [cancelled] }
        origin: *text
        destination: *text
        flight_type: &flight_type { enum: [one_way, round_trip] }
        cabin: &cabin { enum: [basic_economy, economy, business] }
        insurance: &insurance { enum: ["yes", "no"] }
        created_at: *text
        total_baggages: *number
        nonfree_baggages: *number
        passengers: { type: array }
        flights:
          type: array
          items:
            type: object
            properties: { flight_number: *text, date: *text, price: *number }
            required: [flight_number, date, price]
        payment_history:
          type: array
          items: { type: object, properties: { amount: *number }, required: [amount] }
      required: [reservation_id, user_id, cabin, created_at, passengers, flights, payment_history]

  - name: get_flight
    description: A flight's route, status, free seats and prices on one day.
    effect: read
    audiences: [public, customer]
    inputSchema: &flight
      type: object
      properties:
        flight_number: { type: string, maxLength: 8 }
        date: { type: string, format: date }
      required: [flight_number, date]
    outputSchema:
      type: object
      properties:
        origin: *text
        destination: *text
        status: { enum: [available, on time, delayed, flying, landed, cancelled] }
        available_seats: &by_cabin { type: object, additionalProperties: *number }
        prices: *by_cabin
      required: [origin, destination, status]

  - name: cancel_reservation
    title: { en: Cancel this trip?, fr: Annuler ce voyage ? }
    description: Cancel a whole reservation, and refund it.
    audiences: [customer]
    inputSchema:
      type: object
      properties:
        reservation_id: &reservation_id { type: string, maxLength: 8, readOnly: true }
      required: [reservation_id]
    let:
      trip: &trip "lookup('get_reservation', {'id': args.reservation_id})"
      statuses: >-
        trip.flights.map(f, lookup('get_flight', {'flight_number': f.flight_number, 'date': f.date}).status)
    rules:
      - &own_trip
        require: trip != null && trip.user_id == user.id
        message: There is no such reservation on this account.
      - &not_cancelled
        require: "!has(trip.status) || trip.status != 'cancelled'"
        message: This reservation has been cancelled.
      - require: "!statuses.exists(status, status in ['flying', 'landed'])"
        message: This trip has begun, so only a person can change it.
      - require: >-
          now - timestamp(trip.created_at, '-05:00') <= duration('24h')
          || 'cancelled' in statuses || trip.cabin == 'business' || trip.insurance == 'yes'
        message: After a day, only a business, insured or disrupted trip can be cancelled.
    preview:
      - { label: { en: Trip, fr: Voyage }, value: "trip.origin + ' → ' + trip.destination" }
      - label: &refund { en: Refund, fr: Remboursement }
        value: "trip.payment_history.map(p, p.amount).sum()"
        currency: USD

  - name: update_reservation_flights
    title: { en: Change these flights?, fr: Modifier ces vols ? }
    description: Replace a reservation's flights or cabin. List every flight, changed or not.
    audiences: [customer]
    inputSchema:
      type: object
      properties:
        reservation_id: *reservation_id
        cabin: *cabin
        flights: &flights { type: array, items: *flight, minItems: 1, maxItems: 8 }
        payment_id: &payment_id { type: string, maxLength: 64 }
      required: [reservation_id, cabin, flights, payment_id]
    let:
      trip: *trip
      card: &card me.payment_methods[args.payment_id]
      # For each flight asked for: its record, and the segment already held on it, if any.
      legs: >-
        args.flights.map(f, {
          'date': f.date,
          'flight': lookup('get_flight', f),
          'held': trip.flights.filter(h, h.flight_number == f.flight_number && h.date == f.date)})
      kept: "legs.filter(l, l.held != [] && args.cabin == trip.cabin)"
      bought: "legs.filter(l, l.held == [] || args.cabin != trip.cabin).map(l, l.flight)"
      stops: "legs.map(l, l.flight.destination)"
      end: "trip.flight_type == 'round_trip' ? trip.origin : trip.destination"
      seats: size(trip.passengers)
      fare: "kept.map(l, l.held[0].price).sum() + bought.map(f, f.prices[args.cabin]).sum()"
      due: "(fare - trip.flights.map(f, f.price).sum()) * seats"
    rules:
      - *own_trip
      - *not_cancelled
      - require: >-
          trip.cabin != 'basic_economy'
          || size(legs) == size(trip.flights) && legs.all(l, l.held != [])
        message: A basic economy reservation can change its cabin, but not its flights.
      - require: >-
          [trip.origin] + stops == legs.map(l, l.flight.origin) + [end]
          && trip.destination in stops
        message: The flights must connect, and the origin, destination and kind of trip cannot change.
      - &seats_left
        require: "bought.all(f, f.status == 'available' && f.available_seats[args.cabin] >= seats)"
        message: One of these flights is not on sale, or has too few seats in that cabin.
      - &card_covers
        require: card.source == 'credit_card' || card.source == 'gift_card' && card.amount >= due
        message: Use a credit card on this account, or a gift card that covers the price.
    preview:
      - &route
        label: { en: Flights, fr: Vols }
        value: "legs.map(l, l.flight.origin + ' → ' + l.flight.destination + ', ' + l.date)"
      - &class { label: { en: Cabin, fr: Cabine }, value: "args.cabin.replace('_', ' ')" }
      - &to_pay {
          label: { en: To pay, fr: À payer },
          value: "due >= 0 ? due : null",
          currency: USD,
        }
      - { label: *refund, value: "due < 0 ? -due : null", currency: USD }
      - &paid_with
        label: { en: Card, fr: Carte }
        value: "has(card.last_four) ? '•••• ' + card.last_four : card.id"

  - name: update_reservation_baggages
    title: { en: Add these bags?, fr: Ajouter ces bagages ? }
    description: Add checked bags to a reservation.
    audiences: [customer]
    inputSchema:
      type: object
      properties:
        reservation_id: *reservation_id
        total_baggages: &bags { type: integer, minimum: 0, maximum: 50 }
        nonfree_baggages: *bags
        payment_id: *payment_id
      required: [reservation_id, total_baggages, nonfree_baggages, payment_id]
    let:
      trip: *trip
      card: *card
      paid_bags: "max(0, args.total_baggages - free_bags[trip.cabin] * size(trip.passengers))"
      due: "50 * max(0, paid_bags - trip.nonfree_baggages)"
    rules:
      - *own_trip
      - *not_cancelled
      - require: args.total_baggages >= trip.total_baggages
        message: Bags can be added, but not removed.
      - &bags_counted
        require: args.nonfree_baggages == paid_bags
        message: With this customer's allowance, nonfree_baggages is {paid_bags}.
      - *card_covers
    preview:
      - &bag_count { label: { en: Bags, fr: Bagages }, value: args.total_baggages }
      - *to_pay
      - *paid_with

  - name: update_reservation_passengers
    description: Replace the passengers of a reservation.
    audiences: [customer]
    inputSchema:
      type: object
      properties:
        reservation_id: *reservation_id
        passengers: &passengers
          type: array
          minItems: 1
          maxItems: 5
          items:
            type: object
            properties:
              first_name: { type: string, maxLength: 80 }
              last_name: { type: string, maxLength: 80 }
              dob: { type: string, format: date }
            required: [first_name, last_name, dob]
      required: [reservation_id, passengers]
    personal: [/passengers]
    let:
      trip: *trip
    rules:
      - *own_trip
      - *not_cancelled
      - require: size(args.passengers) == size(trip.passengers)
        message: The number of passengers cannot change.

  - name: book_reservation
    title: { en: Book these flights?, fr: Réserver ces vols ? }
    description: Book flights for up to five passengers, and take payment.
    audiences: [customer]
    inputSchema:
      type: object
      properties:
        user_id: &user_id { type: string, maxLength: 64, readOnly: true }
        origin: &airport { type: string, maxLength: 3 }
        destination: *airport
        flight_type: *flight_type
        cabin: *cabin
        flights: *flights
        passengers: *passengers
        payment_methods:
          type: array
          maxItems: 5
          items:
            type: object
            properties: { payment_id: *payment_id, amount: { type: number, minimum: 0 } }
            required: [payment_id, amount]
        total_baggages: *bags
        nonfree_baggages: *bags
        insurance: *insurance
      required:
        [
          user_id,
          origin,
          destination,
          flight_type,
          cabin,
          flights,
          passengers,
          payment_methods,
          total_baggages,
          nonfree_baggages,
          insurance,
        ]
    personal: [/passengers]
    let:
      legs: "args.flights.map(f, {'date': f.date, 'flight': lookup('get_flight', f)})"
      bought: "legs.map(l, l.flight)"
      seats: size(args.passengers)
      paid_bags: "max(0, args.total_baggages - free_bags[args.cabin] * seats)"
      due: >-
        (bought.map(f, f.prices[args.cabin]).sum() + (args.insurance == 'yes' ? 30 : 0)) * seats
        + 50 * paid_bags
      sources: "args.payment_methods.map(p, me.payment_methods[p.payment_id].source)"
    rules:
      - &own_account
        require: args.user_id == user.id
        message: This can only be done for the customer who is signed in.
      - require: >-
          args.payment_methods.all(p, me.payment_methods[p.payment_id].source == 'credit_card'
                                      || me.payment_methods[p.payment_id].amount >= p.amount)
        message: Each means of payment must be on the account, and hold the amount taken from it.
      - require: >-
          ['certificate', 'credit_card', 'gift_card'].all(kind,
            size(sources.filter(source, source == kind)) <= (kind == 'gift_card' ? 3 : 1))
        message: Pay with at most one certificate, one credit card and three gift cards.
      - *bags_counted
      - *seats_left
      - require: args.payment_methods.map(p, p.amount).sum() == due
        message: The payments must add up to ${due}.
    preview:
      - *route
      - *class
      - label: { en: Passengers, fr: Passagers }
        value: "args.passengers.map(p, p.first_name + ' ' + p.last_name)"
      - *bag_count
      - *to_pay

  - name: send_certificate
    description: Compensate a customer who complains of a cancelled or delayed flight.
    audiences: [customer]
    inputSchema:
      type: object
      properties:
        user_id: *user_id
        amount: { type: number, minimum: 0, readOnly: true }
      required: [user_id, amount]
    let:
      covered: >-
        me.reservations.map(id, lookup('get_reservation', {'id': id})).filter(trip,
          me.membership != 'regular' || trip.insurance == 'yes' || trip.cabin == 'business')
      rates: "{'cancelled': 100, 'delayed': 50}"
      disrupted: >-
        covered.filter(trip, trip.flights
          .map(f, lookup('get_flight', {'flight_number': f.flight_number, 'date': f.date}).status)
          .exists(status, status in rates && args.amount == size(trip.passengers) * rates[status]))
    rules:
      - *own_account
      - require: disrupted != []
        message: >-
          Members and insured or business travellers get $100 a passenger for a cancelled flight,
          and $50 for a delayed one. Nothing else is compensated.
      # A certificate leaves no mark on the reservation, so no other rule could see the first one.
      - once: disrupted.map(trip, trip.reservation_id)
        message: This trip has had its certificate.
    preview:
      - { label: { en: Certificate, fr: Bon d’achat }, value: args.amount, currency: USD }
