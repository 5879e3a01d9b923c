pages:
  membership: |
    # Membership
    Joining takes five minutes at the front desk or on our website. You will need photo identification and your bank details for the direct debit.
    ## What it costs
    An adult pass is £38 a month, and covers the gym, the pool and all classes. Over-65s and anyone in full-time education pay £26. There is no joining fee, and no minimum term.
    ## Freezing or ending your membership
    You may suspend your pass for up to three months a year if you are injured, pregnant or travelling. To end it, give us thirty days' written notice.
    ## Guests
    Members may sign in one friend per visit for £6. Guests must be sixteen or older to use the weights.
  swimming: |
    # Swimming
    ## The pools
    The main pool is 25 metres long, with six lanes, and is kept at 28°C. The teaching pool is shallower and warmer. Caps are compulsory for anyone with long hair.
    ## Lessons
    Our instructors teach children from the age of three, and adult beginners on Thursday evenings. Terms last ten weeks. Private tuition can be arranged.
    ## Parties
    The teaching pool and its inflatables can be hired for birthdays on weekend afternoons, with two lifeguards included.
  facilities: |
    # Facilities
    Lockers take a £1 coin, which is returned. Towels can be borrowed at reception, and the showers have soap and hairdryers.

    The crèche looks after under-fives for up to two hours on weekday mornings while you train.
    ## Courts
    We have four badminton courts and two squash courts, which can be reserved up to eight days ahead. Rackets are lent free of charge. Please wear non-marking shoes.
    ## Personal training
    Qualified coaches draw up a programme around your goals. The first session is complimentary; later ones are £35.
    ## Lost property
    Anything left behind is kept for four weeks and then given to charity.
  classes: |
    # Classes
    | Class | When |
    |---|---|
    | Yoga | Monday 6 pm |
    | Pilates | Tuesday 10 am |
    | Spinning | Wednesday 7 am |
    | Aqua aerobics | Friday noon |

    If a class is full you can join the waiting list in the app. Three no-shows in a month suspend your right to book.
  visit: |
    # Visiting
    The centre opens at 6.30 am and shuts at 10 pm every day except Christmas Day and New Year's Day.
    ## Getting here
    Buses 12 and 40 stop outside. Drivers get two hours in the multi-storey, and there are covered cycle racks by the entrance.
    ## Complaints
    If we have let you down, speak to the duty manager. We answer written complaints within a week.
answered:
  Hi there, I was wondering how I go about joining?: Membership
  how much is a monthly membership: What it costs
  Is there a joining fee?: What it costs
  Do seniors or students pay less?: What it costs
  Can I freeze my membership while I'm on holiday?: Freezing
  How do I cancel my membership?: Freezing
  I've injured my knee, can I pause my pass?: Freezing
  Can I bring a friend along with me?: Guests
  How warm is the pool?: The pools
  Do I have to wear a swimming cap?: The pools
  My daughter is four, can she have swimming lessons?: Lessons
  Do you teach adults who can't swim?: Lessons
  I'd like to organise a birthday party for my son: Parties
  Do I need a padlock for the lockers?: Facilities
  Are towels provided?: Facilities
  Is there a creche?: Facilities
  How far in advance can I book a squash court?: Courts
  Can I borrow a badminton racquet?: Courts
  How much is a personal trainer?: Personal training
  I lost my goggles yesterday: Lost property
  When is yoga?: Classes
  What if the class I want is full?: Classes
  Are you open at Christmas?: Visiting
  Which bus goes to the centre?: Getting here
  I want to make a complaint: Complaints
unanswered:
  - Do you have tennis courts?
  - Is there a sauna?
  - Do you run boxing classes?
  - Can I buy protein shakes?
  - Do you offer physiotherapy?
  - Is there a diving board?
  - Do you do corporate memberships?
  - Can I volunteer?
  - Is there a café?
  - Can I take photos of my team?
  - Do you have a climbing wall?
  - Do you sell gift vouchers?
