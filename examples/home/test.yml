# Model-written sentences for a small home assistant: the test split.
version: "3.1"
nlu:
- intent: light_on
  examples: |
    - put on the [hall](room) lights
    - can i have the lights on in the [kitchen](room)
    - turn on the [table lamp](device) in the [study](room)
- intent: light_off
  examples: |
    - shut off the [kitchen](room) lights
    - can i have the lights off in the [hall](room)
    - turn off the [bedside lamp](device) in the [bedroom](room)
- intent: set_brightness
  examples: |
    - set the [garage](room) lights to [fifty five percent](level)
    - please dim the [bedroom](room) to [10%](level)
    - put the lights at [thirty five percent](level)
- intent: set_temperature
  examples: |
    - please set the thermostat to [twenty degrees](temperature)
    - cool the [bedroom](room) to [17 degrees](temperature)
    - change the temperature to [twenty four](temperature)
- intent: start_timer
  examples: |
    - count down [six minutes](duration)
    - start a timer for [three hours](duration)
    - set a timer called [pizza](name) for [eleven minutes](duration)
- intent: play_music
  examples: |
    - i want to listen to [david bowie](artist)
    - play some music in the [bathroom](room)
    - can you play songs by [johnny cash](artist)
- intent: get_weather
  examples: |
    - what is the forecast for [thursday](day)
    - how cold is it in [oslo](city) [today](day)
    - will it snow [tonight](day)
