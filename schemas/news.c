#include "schemas/news.h"

AG_DEFINE_ENUM(news_kind, "NewsKind", AG_NEWS_KIND_VALUES);
AG_DEFINE(news_run, "NewsRun", AG_NEWS_RUN_FIELDS);
AG_DEFINE(news_rise, "NewsRise", AG_NEWS_RISE_FIELDS);
AG_DEFINE(news_differences, "NewsDifferences", AG_NEWS_DIFFERENCES_FIELDS);
AG_DEFINE(news_item, "NewsItem", AG_NEWS_ITEM_FIELDS);
AG_DEFINE(news, "News", AG_NEWS_FIELDS);
