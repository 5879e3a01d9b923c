pages:
  appointments: |
    # Appointments
    ## Booking
    Book online or call reception. New patients should arrive fifteen minutes early to fill in a medical history.
    ## Cancellations
    Please give 48 hours' notice. A missed appointment is charged at $50.
    ## Emergencies
    For severe toothache, swelling or a broken tooth, call before 10 am and we will see you the same day.
  treatments: |
    # Treatments
    ## Check-ups and cleaning
    We recommend an examination every six months. The hygienist removes plaque and tartar in about forty minutes.
    ## Whitening
    Custom trays lighten teeth over two weeks. Some sensitivity is normal. It is not suitable during pregnancy.
    ## Implants
    A titanium post replaces the root of a missing tooth. Healing takes three to six months before the crown is fitted.
    ## Clear aligners
    Invisalign straightens teeth without metal braces. Most adults finish in a year.
    ## Nervous patients
    If you are anxious, we offer nitrous oxide sedation and longer visits.
    ## Children
    We see children from their first birthday. Fluoride varnish is free under twelve.
  fees: |
    # Fees
    | Treatment | From |
    |---|---|
    | Examination | $75 |
    | X-ray | $30 |
    | Filling | $140 |
    | Root canal | $780 |
    | Extraction | $190 |
    ## Insurance
    We bill Delta Dental, Cigna and Aetna directly. We are not part of Medicaid.
    ## Payment plans
    Treatment over $500 can be spread across twelve months without interest.
  aftercare: |
    # After an extraction
    Bite on the gauze for half an hour. Eat soft food, and avoid smoking, alcohol and straws for three days. Ibuprofen helps with pain.
  practice: |
    # The practice
    We are on the second floor at 80 Elm Street, with an elevator and step-free access. Patients park free in the garage.

    We are open weekdays from 8 to 6, and one Saturday a month. Our team speaks English, Spanish and Vietnamese.
answered:
  How do I make an appointment?: Booking
  Are you accepting new patients?: Booking
  Is there a fee if I cancel?: Cancellations
  What happens if I miss my appointment?: Cancellations
  I broke a tooth, what should I do?: Emergencies
  I have a terrible toothache: Emergencies
  How often should I get a checkup?: Check-ups
  Can I whiten my teeth while pregnant?: Whitening
  How long do implants take to heal?: Implants
  Do you do invisalign?: Clear aligners
  Do you offer braces for adults?: Clear aligners
  I'm very nervous about dentists: Nervous
  Do you offer sedation?: Nervous
  Do you treat kids?: Children
  How much does a filling cost?: Fees
  price of a root canal: Fees
  xray cost: Fees
  Do you take Cigna insurance?: Insurance
  Do you accept medicaid: Insurance
  Can I pay monthly?: Payment plans
  What can I eat after an extraction?: After an extraction
  Can I smoke after having a tooth pulled?: After an extraction
  Is there parking?: The practice
  Does anyone speak Spanish?: The practice
  Are you open on Saturdays?: The practice
unanswered:
  - Do you do veneers?
  - How much do dentures cost?
  - Do you offer Botox?
  - Can you treat sleep apnea?
  - Which toothpaste do you recommend?
  - Can I get a copy of my records?
  - Do you make mouth guards for sports?
  - Is there wifi in the waiting room?
  - Do you make home visits?
  - Do you have any job openings?
  - Do you give a senior discount?
  - Can I get a prescription for antibiotics?
