# Model-written sentences for a small home assistant: the dev split.
version: "3.1"
nlu:
- intent: light_on
  examples: |
    - switch the lights on in the [attic](room)
    - turn the [laundry room](room) light on
    - please turn on the [bedside lamp](device)
- intent: light_off
  examples: |
    - switch the lights off in the [bathroom](room)
    - turn the [attic](room) light off
    - please turn off the [table lamp](device)
- intent: set_brightness
  examples: |
    - set the brightness of the [night light](device) to [twelve percent](level)
    - dim the [table lamp](device) to [60 percent](level)
    - brighten the lights to [maximum](level)
- intent: set_temperature
  examples: |
    - heat the [dining room](room) to [twenty one](temperature)
    - set the temperature in the [attic](room) to [sixty five degrees](temperature)
    - turn the heating up to [23 degrees](temperature)
- intent: start_timer
  examples: |
    - please set a timer for [eight minutes](duration)
    - start a [twenty second](duration) timer
    - set a [rice](name) timer for [18 minutes](duration)
- intent: play_music
  examples: |
    - play some [rock](genre) in the [office](room)
    - put on something by [aretha franklin](artist)
    - play [soul](genre) music
- intent: get_weather
  examples: |
    - will it rain in [madrid](city) on [tuesday](day)
    - what's the weather in [toronto](city)
    - is it going to be hot [tomorrow](day)
