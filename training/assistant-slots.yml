# The types of MASSIVE's slots, for the bundled model: pass this file to `slu train` beside the data.
# `open` slots name things in the world, so a word one letter from a known one is another thing, not a slip.
slot_types:
  date: date
  time: time
  timeofday: time
  change_amount: percentage

  definition_word: text
  email_address: text
  event_name: text
  music_descriptor: text
  news_topic: text
  podcast_descriptor: text

  alarm_type: open
  app_name: open
  artist_name: open
  audiobook_author: open
  audiobook_name: open
  business_name: open
  business_type: open
  cooking_type: open
  currency_name: open
  drink_type: open
  food_type: open
  game_name: open
  game_type: open
  general_frequency: open
  ingredient: open
  joke_type: open
  list_name: open
  media_type: open
  movie_name: open
  movie_type: open
  music_album: open
  person: open
  personal_info: open
  place_name: open
  player_setting: open
  playlist_name: open
  podcast_name: open
  radio_name: open
  relation: open
  song_name: open
  sport_type: open
  time_zone: open
  transport_descriptor: open
  transport_name: open
  weather_descriptor: open

  coffee_type: list
  color_type: list
  device_type: list
  email_folder: list
  house_place: list
  meal_type: list
  music_genre: list
  order_type: list
  transport_agency: list
  transport_type: list
