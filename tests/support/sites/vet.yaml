pages:
  visits: |
    # Visiting us
    ## Registering
    New clients fill in a short form online. We will ask your previous practice for your pet's notes.
    ## Consultations
    A standard consultation lasts fifteen minutes and costs £42. Please keep dogs on a lead and cats in a carrier.
    ## Out of hours
    At night and on bank holidays, our phones divert to the animal hospital in Bath, which handles emergencies.
    ## Home visits
    A vet can come to your house within ten miles, for an extra £60.
  care: |
    # Care
    ## Vaccinations
    Puppies get two injections, at eight and twelve weeks, then a yearly booster. Kittens start at nine weeks.
    ## Neutering
    We spay and castrate from six months. Withhold food from midnight before the operation.
    ## Microchipping
    The chip is the size of a grain of rice, is required by law, and takes seconds to implant.
    ## Fleas and worms
    Treat every month. Our health plan posts the tablets to your door.
    ## Travelling abroad
    You need a rabies jab at least 21 days before departure, and a health certificate that we issue.
    ## Saying goodbye
    We can put your pet to sleep here or at home, and arrange cremation.
  money: |
    # Paying
    Fees are due at the time of treatment, by cash or card.
    ## Insurance claims
    Bring your policy number and we will complete the claim form within a week.
    ## Repeat prescriptions
    Order medication two working days ahead. Animals must have been examined in the last six months.
answered:
  How do I register my cat with you?: Registering
  How much is a consultation?: Consultations
  Who do I call in an emergency at night?: Out of hours
  Can the vet come to my home?: Home visits
  When should my puppy be vaccinated?: Vaccinations
  How often are boosters needed?: Vaccinations
  At what age can my dog be neutered?: Neutering
  Can she eat before her operation?: Neutering
  Does microchipping hurt?: Microchipping
  flea treatment: Fleas
  What do I need to take my dog to France? Does he need a rabies vaccine?: Travelling
  Do you arrange cremations?: Saying goodbye
  Do you take credit cards?: Paying
  How do I claim on my insurance?: Insurance
  I need more of my dog's medication: Repeat
unanswered:
  - Do you offer grooming?
  - Can you board my dog for a week?
  - Do you treat horses?
  - Do you run puppy training classes?
  - Where can I adopt a rabbit?
  - Is there parking?
  - Do you sell dog food?
  - Is chocolate poisonous?
