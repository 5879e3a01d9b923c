pages:
  delivery: |
    # Delivery
    ## Where we deliver
    We ship to the United Kingdom, Ireland and most of the European Union. We cannot send gas canisters overseas.
    ## Rates and times
    | Service | Arrives in | Charge |
    |---|---|---|
    | Standard | 3 to 5 working days | £4.50, free over £60 |
    | Express | next working day | £9 |
    ## Tracking your parcel
    You get a link by email once the order has been dispatched. If nothing has arrived after ten days, tell us.
    ## Click and collect
    Order online and pick it up in Keswick two hours later. Bring your confirmation.
  returns: |
    # Returns and refunds
    ## Returning an item
    Send back anything unused within 30 days, with its labels on. Print the prepaid label from your account.
    ## Refunds
    We reimburse the card that you paid with, within five days of receiving the goods.
    ## Exchanges
    If boots or clothing do not fit, we swap them for another size at no charge.
    ## Faulty goods
    Tents and rucksacks carry a three-year guarantee. Send a photo of the damage and we will repair or replace it.
  faq: |
    # Frequently asked questions
    ## How can I pay?
    We accept Visa, Mastercard, PayPal and Apple Pay. Klarna spreads the cost over three instalments.
    ## Can I cancel or change an order?
    Yes, until it leaves the warehouse. Use the button in your account.
    ## I forgot my password
    Choose "Reset" on the sign-in page and follow the link that we send.
    ## Do you rent snowshoes?
    Yes, from December to March, for £12 a day.
    ## Gift vouchers
    Vouchers from £10 to £200 are sent by email and are valid for two years.
    ## Student discount
    Students and mountain rescue volunteers get 10% off with proof.
  store: |
    # Our store
    ## Opening hours
    Monday to Saturday, 9 am to 5.30 pm. Sundays and bank holidays, 10 am to 4 pm.
    ## Finding us
    We are at 4 Lake Road, Keswick. The nearest car park is behind the library. Dogs are welcome.
    ## Contact
    Ring 017687 00000 or write to help@shop.example.
  care: |
    # Looking after your gear
    ## Washing a waterproof jacket
    Wash at 30 degrees without softener, then tumble dry on low to restore the coating.
    ## Storing a sleeping bag
    Keep down bags loose in a dry cupboard, never compressed.
answered:
  Do you ship to Ireland?: Where we deliver
  How much is shipping?: Rates and times
  How long does delivery take?: Rates and times
  is there free delivery: Rates and times
  Can I get it delivered next day?: Rates and times
  How do I track my order?: Tracking
  My package hasn't arrived yet: Tracking
  Can I collect my order from the shop?: Click and collect
  What is your return policy?: Returning an item
  How many days do I have to return something?: Returning an item
  When will I get my money back?: Refunds
  How long do refunds take?: Refunds
  The boots are too small, can I exchange them?: Exchanges
  What's the warranty on tents?: Faulty
  My rucksack arrived damaged: Faulty
  What payment methods do you accept?: How can I pay
  Do you take PayPal?: How can I pay
  Can I pay in installments?: How can I pay
  order cancellation: Can I cancel
  I need to reset my pasword: I forgot
  snowshoe rental price: snowshoes
  Do you sell gift cards?: Gift vouchers
  Is there a discount for students?: Student
  Are you open on Sunday?: Opening hours
  What time do you close?: Opening hours
  Where can I park?: Finding us
  Can I bring my dog?: Finding us
  What's your phone number?: Contact
  How should I clean my waterproof jacket?: Washing
  best way to store a down sleeping bag: Storing
unanswered:
  - Do you rent kayaks?
  - Do you sell fishing rods?
  - Are you hiring?
  - Do you have a loyalty programme?
  - Do you offer climbing lessons?
  - Can I get my logo printed on fleeces?
  - Is there a fitting service for ski bindings?
  - What is the weather like in Keswick tomorrow?
  - Do you match competitors' prices?
  - Who founded the company?
  - Do you buy second-hand gear?
  - Is the store wheelchair accessible?
  - How do I unsubscribe from the newsletter?
  - Do you have carts?
  - Where are your jackets manufactured?
