# One sound case for each write, on made-up records. `callgate probe` starts from these.
- title: A business trip is refunded in full
  name: cancel_reservation
  arguments: { reservation_id: TRIP01 }
  <<: &customer
    audience: customer
    user: { id: customer_1001 }
    now: 2030-05-15T15:00:00-05:00
    expect: confirm
    records:
      get_customer:
        - arguments: { id: customer_1001 }
          result:
            membership: silver
            reservations: [TRIP01]
            payment_methods:
              credit_card_11: { id: credit_card_11, source: credit_card, last_four: "4242" }
              gift_card_12: { id: gift_card_12, source: gift_card, amount: 100 }
      get_reservation:
        - arguments: { id: TRIP01 }
          result:
            reservation_id: TRIP01
            user_id: customer_1001
            origin: JFK
            destination: SEA
            flight_type: one_way
            cabin: business
            insurance: "no"
            created_at: "2030-05-01T09:00:00"
            flights: [{ flight_number: HAT001, date: "2030-05-20", price: 900 }]
            passengers: [{ first_name: First, last_name: Passenger, dob: "1990-04-05" }]
            payment_history: [{ payment_id: credit_card_11, amount: 900 }]
            total_baggages: 3
            nonfree_baggages: 0
      get_flight:
        - arguments: { flight_number: HAT001, date: "2030-05-20" }
          result: { origin: JFK, destination: SEA, status: delayed }
        - arguments: { flight_number: HAT002, date: "2030-05-21" }
          result:
            origin: JFK
            destination: SEA
            status: available
            available_seats: { basic_economy: 9, economy: 9, business: 9 }
            prices: { basic_economy: 90, economy: 180, business: 950 }
  preview: { Refund: 900 }
  after: { get_reservation: [{ result: { status: cancelled } }] }

- <<: *customer
  title: A later flight costs the difference
  name: update_reservation_flights
  arguments:
    reservation_id: TRIP01
    cabin: business
    flights: &later [{ flight_number: HAT002, date: "2030-05-21" }]
    payment_id: gift_card_12
  preview: { To pay: 50, Refund: null }
  # A second call finds the flights changed already, and costs nothing.
  repeatable: true

- <<: *customer
  title: A fourth bag costs $50
  name: update_reservation_baggages
  arguments:
    { reservation_id: TRIP01, total_baggages: 4, nonfree_baggages: 1, payment_id: credit_card_11 }
  preview: { To pay: 50 }
  repeatable: true

- <<: *customer
  title: A passenger can be replaced
  name: update_reservation_passengers
  arguments:
    reservation_id: TRIP01
    passengers: &other [{ first_name: Second, last_name: Passenger, dob: "1992-06-07" }]

- <<: *customer
  title: A booking is paid with a gift card and a credit card
  name: book_reservation
  arguments:
    user_id: customer_1001
    origin: JFK
    destination: SEA
    flight_type: one_way
    cabin: economy
    flights: *later
    passengers: *other
    payment_methods:
      [{ payment_id: gift_card_12, amount: 100 }, { payment_id: credit_card_11, amount: 110 }]
    total_baggages: 2
    nonfree_baggages: 0
    insurance: "yes"
  preview: { To pay: 210 }
  repeatable: true

- <<: *customer
  title: A delayed flight earns $50 a passenger
  name: send_certificate
  arguments: { user_id: customer_1001, amount: 50 }
  preview: { Certificate: 50 }
