use_default_settings: true
server:
  # The limiter needs Valkey and refuses clients that are not browsers.
  limiter: false
  public_instance: false
  image_proxy: false
search:
  formats: [json]
  autocomplete: ""
  # In seconds. By default, one CAPTCHA or block suspends an engine for 1 to 15 days.
  suspended_times:
    cf_SearxEngineCaptcha: 3600
    cf_SearxEngineAccessDenied: 3600
    recaptcha_SearxEngineCaptcha: 3600
# One default plugin downloads a rule list at start-up.
plugins: {}
