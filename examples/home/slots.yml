# What the slots hold. `room`, `device` and the others that are not declared get their types from the examples.
version: "3.1"
language: en

slot_types:
  level: percentage
  temperature: temperature
  duration: duration
  day: date
  name: text
  artist: open
  city: open

nlu:
- synonym: living room
  examples: |
    - lounge
    - sitting room
    - front room
- synonym: hall
  examples: |
    - hallway
    - corridor
- synonym: 1%
  examples: |
    - minimum
    - lowest
- lookup: room
  examples: |
    - attic
    - balcony
    - cellar
    - conservatory
    - laundry room
    - pantry
    - utility room
    - workshop
